import { type Box, type Point, worldBounds } from "busbar";
import { Face } from "busbar/protocol";

export const origin: Point = { x: 0, y: 0, z: 0 };

/** The faces by the names of their properties. */
export const faces = {
  north: { id: Face.NORTH, step: { x: 0, y: 0, z: -1 }, opposite: "south" },
  east: { id: Face.EAST, step: { x: 1, y: 0, z: 0 }, opposite: "west" },
  south: { id: Face.SOUTH, step: { x: 0, y: 0, z: 1 }, opposite: "north" },
  west: { id: Face.WEST, step: { x: -1, y: 0, z: 0 }, opposite: "east" },
  up: { id: Face.UP, step: { x: 0, y: 1, z: 0 }, opposite: "down" },
  down: { id: Face.DOWN, step: { x: 0, y: -1, z: 0 }, opposite: "up" },
} as const;

export type FaceName = keyof typeof faces;

/** The faces that show from above, clockwise. */
export const sides = ["north", "east", "south", "west"] as const;
export const faceNames = [...sides, "up", "down"] as const;

export function sideAfter(quarterTurns: number): FaceName {
  return sides[quarterTurns % 4] ?? "north";
}

export function add(a: Point, b: Point): Point {
  return { x: a.x + b.x, y: a.y + b.y, z: a.z + b.z };
}

export function subtract(a: Point, b: Point): Point {
  return { x: a.x - b.x, y: a.y - b.y, z: a.z - b.z };
}

/** In a straight line. It is exact where it is whole, which `Math.hypot` does not promise. */
export function distance(a: Point, b: Point): number {
  const { x, y, z } = subtract(a, b);
  return Math.sqrt(x * x + y * y + z * z);
}

export function beside(at: Point, face: FaceName): Point {
  return add(at, faces[face].step);
}

export function same(a: Point, b: Point): boolean {
  return a.x === b.x && a.y === b.y && a.z === b.z;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function nearestIn({ low, high }: Box, { x, y, z }: Point): Point {
  return { x: clamp(x, low.x, high.x), y: clamp(y, low.y, high.y), z: clamp(z, low.z, high.z) };
}

export function boxBetween(a: Point, b: Point): Box {
  return {
    low: { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), z: Math.min(a.z, b.z) },
    high: { x: Math.max(a.x, b.x), y: Math.max(a.y, b.y), z: Math.max(a.z, b.z) },
  };
}

export function boxAround(a: Box, b: Box): Box {
  return { low: boxBetween(a.low, b.low).low, high: boxBetween(a.high, b.high).high };
}

/** Larger by so many blocks on all six sides. */
export function grown({ low, high }: Box, blocks: number): Box {
  const margin = { x: blocks, y: blocks, z: blocks };
  return { low: subtract(low, margin), high: add(high, margin) };
}

/** The middle one of the points on each axis, which a few outliers don't move. */
export function median(points: Point[]): Point {
  const along = (axis: keyof Point): number =>
    points.map((at) => at[axis]).sort((a, b) => a - b)[points.length >> 1] ?? 0;
  return { x: along("x"), y: along("y"), z: along("z") };
}

export function sizeOf({ low, high }: Box): Point {
  return { x: high.x - low.x + 1, y: high.y - low.y + 1, z: high.z - low.z + 1 };
}

export function contains({ low, high }: Box, { x, y, z }: Point): boolean {
  return low.x <= x && x <= high.x && low.y <= y && y <= high.y && low.z <= z && z <= high.z;
}

export function overlap(a: Box, b: Box): boolean {
  return contains(b, nearestIn(a, b.low));
}

export function* pointsIn({ low, high }: Box): Generator<Point> {
  for (let x = low.x; x <= high.x; x++) {
    for (let y = low.y; y <= high.y; y++) {
      for (let z = low.z; z <= high.z; z++) yield { x, y, z };
    }
  }
}

/** As the console writes it: "1 0 -3". */
export function formatPoint({ x, y, z }: Point): string {
  return `${x} ${y} ${z}`;
}

/** Reads "1 0 -3" or "1, 0, -3", if that lies in the world. */
export function parsePoint(text: string): Point | undefined {
  const match = /^\s*(-?\d+)[\s,]+(-?\d+)[\s,]+(-?\d+)\s*$/.exec(text);
  if (!match) return undefined;
  const point = { x: Number(match[1]), y: Number(match[2]), z: Number(match[3]) };
  return contains(worldBounds, point) ? point : undefined;
}
