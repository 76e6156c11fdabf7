import { type Block, Face, FaceMode } from "busbar/protocol";

const fields = [
  [Face.NORTH, "north"],
  [Face.SOUTH, "south"],
  [Face.DOWN, "down"],
  [Face.UP, "up"],
  [Face.WEST, "west"],
  [Face.EAST, "east"],
] as const;

export type FaceName = (typeof fields)[number][1];

/**
 * A conduit's one-way faces are sent as off, and listed apart. This gives their real modes. The
 * blocks of a mirror have them already, but those of a preview do not.
 */
export function withOneWayFaces(sent: Block): Block {
  if (sent.inFaces.length + sent.outFaces.length === 0) return sent;
  const block = { ...sent };
  for (const [face, field] of fields) {
    if (sent.inFaces.includes(face)) block[field] = FaceMode.IN;
    if (sent.outFaces.includes(face)) block[field] = FaceMode.OUT;
  }
  return block;
}

/** Whether two conduits that touch with these faces are of one network. */
export function areLinked(one: Block, face: FaceName, other: Block, opposite: FaceName): boolean {
  return (
    one.type === other.type &&
    !one.disabled &&
    !other.disabled &&
    one[face] === FaceMode.BOTH &&
    other[opposite] === FaceMode.BOTH
  );
}
