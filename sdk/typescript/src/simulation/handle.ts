import { errorOf, losesWorld } from "./error.js";
import type { Library, WorldFunction } from "./library.js";
import type { Parameter } from "./parameters.js";
import { int32Field, type Readable } from "./structs.js";
import { invalid } from "./values.js";

/** Owns a busbar_world, calls functions on it, and turns their codes into errors. */
export class Handle {
  private address: number;

  constructor(readonly library: Library) {
    this.address = library.withAllocations(() => {
      const world = library.allocateFor(int32Field);
      const code = library.exports.busbar_create(world);
      if (code !== 0) throw errorOf(code, "cannot make a world");
      return library.read(int32Field, world);
    });
  }

  destroy(): void {
    this.library.exports.busbar_destroy(this.address);
    this.address = 0;
  }

  /** After the given parameters, the function has one that points to each result. */
  askSeveral<Values extends readonly unknown[] | []>(
    results: { readonly [Index in keyof Values]: Readable<Values[Index]> },
    name: WorldFunction,
    ...parameters: Parameter[]
  ): Values {
    const { library, address: world } = this;
    if (world === 0) invalid("the world has been destroyed");
    return library.withAllocations(() => {
      const values = parameters.map((each) => (typeof each === "function" ? each(library) : each));
      const places = results.map((result) => ({ result, address: library.allocateFor(result) }));
      const addresses = places.map(({ address }) => address);
      const code = library.exports[`busbar_${name}`](world, ...values, ...addresses);
      const hasResults = code === 0 || (name === "command" && !losesWorld(code));
      if (!hasResults) throw errorOf(code, library.readText(library.exports.busbar_message(world)));
      return places.map(({ result, address }) => library.read(result, address)) as Values;
    });
  }

  call(name: WorldFunction, ...parameters: Parameter[]): void {
    this.askSeveral([], name, ...parameters);
  }

  ask<Value>(result: Readable<Value>, name: WorldFunction, ...parameters: Parameter[]): Value {
    return this.askSeveral([result], name, ...parameters)[0];
  }

  askText(name: WorldFunction, ...parameters: Parameter[]): string {
    return this.library.readText(this.ask(int32Field, name, ...parameters));
  }

  askArray(name: WorldFunction, ...parameters: Parameter[]): [address: number, count: number] {
    return this.askSeveral([int32Field, int32Field], name, ...parameters);
  }

  askBytes(name: WorldFunction, ...parameters: Parameter[]): Uint8Array {
    const [address, size] = this.askArray(name, ...parameters);
    return new Uint8Array(this.library.buffer, address, size).slice();
  }
}
