// Inputs and flows, which a game passes in every tick. These loops make no object for an item.
import type { Flows } from "./types.js";
import { invalid } from "./values.js";

/** Both busbar_input and busbar_flow are a position, 32 bits, and an amount in two halves. */
const wordsPerItem = 6;
export const bytesPerItem = 4 * wordsPerItem;
const halfRange = 2 ** 32;

export function wordsAt(buffer: ArrayBuffer, address: number, items: number): Int32Array {
  return new Int32Array(buffer, address, wordsPerItem * items);
}

export function writeInputs(
  words: Int32Array,
  figure: number,
  positions: Int32Array,
  values: Float64Array,
): void {
  for (let index = 0; index < values.length; index++) {
    const at = wordsPerItem * index;
    const value = values[index] ?? NaN;
    if (!Number.isInteger(value) || Math.abs(value) >= 2 ** 63) {
      invalid(`values[${index}] is ${value}, which is not a whole number of 64 bits`);
    }
    for (let axis = 0; axis < 3; axis++) words[at + axis] = positions[3 * index + axis] ?? 0;
    words[at + 3] = figure;
    words[at + 4] = value;
    words[at + 5] = Math.floor(value / halfRange);
  }
}

/** The arrays into which one world's flows are read, time after time. */
export class FlowArrays {
  private positions = new Int32Array();
  private resources = new Int32Array();
  private amounts = new Float64Array();

  read(words: Int32Array): Flows {
    const count = words.length / wordsPerItem;
    if (count > this.amounts.length) this.allocate(count + (count >> 1));
    const positions = this.positions.subarray(0, 3 * count);
    const resources = this.resources.subarray(0, count);
    const amounts = this.amounts.subarray(0, count);
    for (let index = 0; index < count; index++) {
      const at = wordsPerItem * index;
      for (let axis = 0; axis < 3; axis++) positions[3 * index + axis] = words[at + axis] ?? 0;
      resources[index] = words[at + 3] ?? 0;
      amounts[index] = ((words[at + 4] ?? 0) >>> 0) + (words[at + 5] ?? 0) * halfRange;
    }
    return { count, positions, resources, amounts };
  }

  private allocate(count: number): void {
    this.positions = new Int32Array(3 * count);
    this.resources = new Int32Array(count);
    this.amounts = new Float64Array(count);
  }
}
