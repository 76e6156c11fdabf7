// A preview lists blocks. This puts those of large machines together again.
import { type Box, type Point, withOneWayFaces } from "busbar";
import { type Block, type Content, Face, type Preview } from "busbar/protocol";

import { add, formatPoint, origin, pointsIn } from "../world/geometry";

export interface Piece {
  readonly box: Box;
  readonly block: Block;
}

/** The ways in which a machine of that size can lie. */
function sizesOf({ x, y, z }: Point, facing: Face): Point[] {
  if (facing === Face.NORTH || facing === Face.SOUTH) return [{ x, y, z }];
  if (facing === Face.EAST || facing === Face.WEST) return [{ x: z, y, z: x }];
  return [
    { x, y: z, z: y },
    { x: y, y: z, z: x },
  ];
}

/** By position, the first block that is left of a machine is its lowest corner. */
export function piecesOf(content: Content, { cells }: Preview): Piece[] {
  const blocks = cells
    .flatMap(({ position: at = origin, block }) => (block?.type ? { at, block } : []))
    .sort(({ at: a }, { at: b }) => a.x - b.x || a.y - b.y || a.z - b.z);
  const left = new Map(blocks.map(({ at, block }) => [formatPoint(at), block.type]));
  const pieces: Piece[] = [];
  for (const { at, block } of blocks) {
    if (!left.has(formatPoint(at))) continue;
    const size = content.types[block.type]?.size;
    const boxes = (size ? sizesOf(size, block.facing) : []).map(({ x, y, z }) => ({
      low: at,
      high: add(at, { x: x - 1, y: y - 1, z: z - 1 }),
    }));
    const isThere = (box: Box): boolean =>
      [...pointsIn(box)].every((each) => left.get(formatPoint(each)) === block.type);
    const box = boxes.find(isThere) ?? boxes[0] ?? { low: at, high: at };
    for (const each of pointsIn(box)) left.delete(formatPoint(each));
    pieces.push({ box, block: withOneWayFaces(block) });
  }
  return pieces;
}
