// What the faces of two blocks that touch let through.
import { type Block, FaceMode } from "busbar/protocol";

import { type FaceName, faces } from "./geometry";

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
