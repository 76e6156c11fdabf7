import type { Point } from "../client/geometry.js";
import type { Amount } from "./types.js";
import { int32, int64 } from "./values.js";

/**
 * Reads or writes fields one after another, since no struct of busbar.h has padding. It lasts until
 * the next allocation, which may replace the memory's buffer.
 */
export class Cursor {
  constructor(
    private readonly memory: DataView,
    private address: number,
  ) {}

  readUint8(): number {
    return this.memory.getUint8(this.advance(1));
  }

  readInt32(): number {
    return this.memory.getInt32(this.advance(4), true);
  }

  readInt64(): bigint {
    return this.memory.getBigInt64(this.advance(8), true);
  }

  readPoint(): Point {
    return { x: this.readInt32(), y: this.readInt32(), z: this.readInt32() };
  }

  writeUint8(value: number): void {
    this.memory.setUint8(this.advance(1), value);
  }

  writeInt32(...values: number[]): void {
    for (const value of values) this.memory.setInt32(this.advance(4), int32(value), true);
  }

  writeInt64(...values: Amount[]): void {
    for (const value of values) this.memory.setBigInt64(this.advance(8), int64(value), true);
  }

  writePoint({ x, y, z }: Point): void {
    this.writeInt32(x, y, z);
  }

  private advance(bytes: number): number {
    this.address += bytes;
    return this.address - bytes;
  }
}
