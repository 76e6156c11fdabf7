/** The position of a block. */
export interface Point {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** The column of the blocks with these `x >> 4` and `z >> 4`. */
export interface ChunkPoint {
  readonly x: number;
  readonly z: number;
}

/** Both corners belong to it. */
export interface Box {
  readonly low: Point;
  readonly high: Point;
}

/** The positions that this client can name. Nothing else in it assumes a range of heights. */
export const worldBounds: Box = {
  low: { x: -30_000_000, y: -32_768, z: -30_000_000 },
  high: { x: 30_000_000, y: 32_767, z: 30_000_000 },
};

export const origin: Point = { x: 0, y: 0, z: 0 };

export function contains({ low, high }: Box, { x, y, z }: Point): boolean {
  return low.x <= x && x <= high.x && low.y <= y && y <= high.y && low.z <= z && z <= high.z;
}

/** Where two boxes do not meet, it holds no points. */
export function intersection(a: Box, b: Box): Box {
  const pick = (of: (a: number, b: number) => number, one: Point, other: Point): Point => ({
    x: of(one.x, other.x),
    y: of(one.y, other.y),
    z: of(one.z, other.z),
  });
  return { low: pick(Math.max, a.low, b.low), high: pick(Math.min, a.high, b.high) };
}

export function forEachPoint({ low, high }: Box, visit: (at: Point) => void): void {
  for (let x = low.x; x <= high.x; x++) {
    for (let y = low.y; y <= high.y; y++) {
      for (let z = low.z; z <= high.z; z++) visit({ x, y, z });
    }
  }
}
