// What a call passes to the library, in the order of its parameters in busbar.h.
import type { Library } from "./library.js";
import type { Writable } from "./structs.js";
import { invalid } from "./values.js";

/** A function copies something into the library's memory for the call, and gives its address. */
export type Parameter = number | bigint | ((library: Library) => number);

export function text(value: string): Parameter {
  if (typeof value !== "string" || value.includes("\0")) invalid("expected a string without NUL");
  return bytes(new TextEncoder().encode(`${value}\0`));
}

export function pointer<Value>(struct: Writable<Value>, ...values: Value[]): Parameter {
  return (library) => library.write(struct, values);
}

export function array<Value>(struct: Writable<Value>, values: readonly Value[]): Parameter[] {
  return [(library) => library.write(struct, values), values.length];
}

export function bytes(values: Uint8Array | Uint16Array): Parameter {
  return (library) => library.writeBytes(values);
}

export function snapshot(values: Uint8Array): Parameter[] {
  if (!(values instanceof Uint8Array)) invalid("a snapshot must be a Uint8Array");
  return [bytes(values), values.length];
}
