// How the structs of busbar.h lie in memory. batches.ts has those of inputs and flows.
import type { ChunkPoint, Point } from "../client/geometry.js";
import type { Cursor } from "./cursor.js";
import type * as Struct from "./types.js";
import { causes, directions, eventKinds, faces, uses } from "./types.js";
import { nameOf, numberOf, unlessNone } from "./values.js";

export interface Writable<Value> {
  readonly size: number;
  write(to: Cursor, value: Value): void;
}

export interface Readable<Value> {
  readonly size: number;
  read(from: Cursor): Value;
}

export const int32Field: Readable<number> = { size: 4, read: (from) => from.readInt32() };
export const int64Field: Readable<bigint> = { size: 8, read: (from) => from.readInt64() };

export const position: Readable<Point> & Writable<Point> = {
  size: 12,
  read: (from) => from.readPoint(),
  write: (to, point) => to.writePoint(point),
};

export const chunk: Writable<ChunkPoint> = {
  size: 8,
  write: (to, { x, z }) => to.writeInt32(x, z),
};

export const port: Writable<Struct.Port> = {
  size: 32,
  write(to, { use, resource, rate, capacity = 0, dischargeRate = 0 }) {
    to.writeInt32(numberOf(uses, use) + 1, resource);
    to.writeInt64(rate, capacity, dischargeRate);
  },
};

export const typeOptions: Writable<Struct.TypeOptions> = {
  size: 36,
  write(to, { priority = 0, size, reach = 0, covers = 0, tank = 0, surplus = false }) {
    to.writeInt32(typeOptions.size, priority);
    to.writePoint(size ?? { x: 0, y: 0, z: 0 });
    to.writeInt32(reach, covers, tank, Number(surplus));
  },
};

export const block: Readable<Required<Struct.Block>> & Writable<Struct.Block> = {
  size: 12,
  read: (from) => ({
    type: from.readInt32(),
    north: nameOf(faces, from.readUint8()),
    south: nameOf(faces, from.readUint8()),
    down: nameOf(faces, from.readUint8()),
    up: nameOf(faces, from.readUint8()),
    west: nameOf(faces, from.readUint8()),
    east: nameOf(faces, from.readUint8()),
    facing: nameOf(directions, from.readUint8()),
    disabled: from.readUint8() !== 0,
  }),
  write(to, value) {
    to.writeInt32(value.type);
    for (const direction of directions) to.writeUint8(numberOf(faces, value[direction] ?? "both"));
    to.writeUint8(numberOf(directions, value.facing ?? "north"));
    to.writeUint8(value.disabled ? 1 : 0);
  },
};

export const placement: Writable<Struct.Placement> = {
  size: position.size + block.size,
  write(to, value) {
    to.writePoint(value.position);
    block.write(to, value);
  },
};

const mostSkippedPositions = 16;

export const skipped: Readable<Struct.Skipped> = {
  size: 4 + mostSkippedPositions * position.size,
  read(from) {
    const count = from.readInt32();
    const length = Math.min(count, mostSkippedPositions);
    return { count, first: Array.from({ length }, () => from.readPoint()) };
  },
};

/** A struct whose first field is its own size. */
function sized<Value>(size: number, readRest: (from: Cursor) => Value): Readable<Value> {
  return {
    size,
    read(from) {
      from.readInt32();
      return readRest(from);
    },
  };
}

export const machine = sized<Struct.Machine>(112, (from) => ({
  type: from.readInt32(),
  resource: from.readInt32(),
  priority: from.readInt32(),
  box: { low: from.readPoint(), high: from.readPoint() },
  flow: from.readInt64(),
  efficiency: Number(from.readInt64()),
  pace: unlessNone(from.readInt64()),
  budget: unlessNone(from.readInt64()),
  total: unlessNone(from.readInt64()),
  stored: unlessNone(from.readInt64()),
  capacity: unlessNone(from.readInt64()),
  chargeRate: unlessNone(from.readInt64()),
  dischargeRate: unlessNone(from.readInt64()),
}));

export const network = sized<Struct.Network>(80, (from) => ({
  type: from.readInt32(),
  resource: from.readInt32(),
  root: from.readPoint(),
  size: Number(from.readInt64()),
  stored: from.readInt64(),
  capacity: from.readInt64(),
  supply: from.readInt64(),
  demand: from.readInt64(),
  flow: from.readInt64(),
  satisfaction: Number(from.readInt64()),
}));

export const explanation = sized<Omit<Struct.Explanation, "text">>(32, (from) => ({
  cause: nameOf(causes, from.readInt32() - 1),
  resource: unlessNone(from.readInt32()),
  place: from.readPoint(),
  amount: unlessNone(from.readInt64()),
}));

export const event: Readable<Struct.WorldEvent> = {
  size: 48,
  read: (from) => ({
    tick: from.readInt64(),
    kind: nameOf(eventKinds, 31 - Math.clz32(from.readInt32())),
    type: unlessNone(from.readInt32()),
    resource: unlessNone(from.readInt32()),
    moved: from.readInt32() !== 0,
    position: from.readPoint(),
    other: from.readPoint(),
  }),
};
