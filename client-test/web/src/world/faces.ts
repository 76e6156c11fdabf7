// What the faces of two blocks that touch let through.
import { type Block, FaceMode } from "busbar/v1/world_pb";

import { type FaceName, faceNames, faces } from "./geometry";

/** A conduit's one-way faces are sent as off, and listed apart. This gives their real modes. */
export function withOneWayFaces(sent: Block): Block {
  if (sent.inFaces.length + sent.outFaces.length === 0) return sent;
  const block = { ...sent };
  for (const face of faceNames) {
    if (sent.inFaces.includes(faces[face].id)) block[face] = FaceMode.IN;
    if (sent.outFaces.includes(faces[face].id)) block[face] = FaceMode.OUT;
  }
  return block;
}

function lets(block: Block, face: FaceName, way: FaceMode): boolean {
  return !block.disabled && (block[face] === FaceMode.BOTH || block[face] === way);
}

/** Whether anything may pass from `block` to the `other` block beyond `face`. */
export function mayGive(block: Block, face: FaceName, other: Block): boolean {
  return lets(block, face, FaceMode.OUT) && lets(other, faces[face].opposite, FaceMode.IN);
}

export function mayTake(block: Block, face: FaceName, other: Block): boolean {
  return mayGive(other, faces[face].opposite, block);
}

/** Whether a conduit is of one network with the `other` block beyond `face`. */
export function joins(conduit: Block, face: FaceName, other: Block): boolean {
  return (
    conduit.type === other.type && mayGive(conduit, face, other) && mayTake(conduit, face, other)
  );
}
