// WebAssembly and typed arrays would round or wrap a value that does not fit. These refuse it.
import type { Point } from "../client/geometry.js";
import { SimulationError } from "./error.js";
import type { Amount } from "./types.js";

/** BUSBAR_NONE. */
export const none = -1;

export function invalid(message: string): never {
  throw new SimulationError("invalid", message);
}

export function int32(value: number): number {
  return (value | 0) === value ? value : invalid(`${value} is not a whole number of 32 bits`);
}

export function int64(value: Amount): bigint {
  const whole = typeof value === "bigint" || Number.isInteger(value) ? BigInt(value) : undefined;
  if (whole !== undefined && BigInt.asIntN(64, whole) === whole) return whole;
  return invalid(`${String(value)} is not a whole number of 64 bits`);
}

export function coordinates({ x, y, z }: Point): [number, number, number] {
  return [int32(x), int32(y), int32(z)];
}

export function numberOf<Name extends string>(names: readonly Name[], name: Name): number {
  const index = names.indexOf(name);
  return index >= 0 ? index : invalid(`${name} is not one of ${names.join(", ")}`);
}

export function nameOf<Name extends string>(names: readonly Name[], index: number): Name {
  const name = names[index];
  if (name === undefined) {
    throw new SimulationError("unsupported", "busbar.wasm is of a later version than this package");
  }
  return name;
}

export function unlessNone<Value extends Amount>(value: Value): Value | undefined {
  return value < 0 ? undefined : value;
}
