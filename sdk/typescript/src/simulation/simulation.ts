import { Library } from "./library.js";
import { World } from "./world.js";

/** The module's own file. Bundlers know this form, and take the file along. @internal */
export const wasmUrl = (): URL => new URL("../../../busbar.wasm", import.meta.url);

/** The loaded module. Its worlds share one memory of up to 2 GiB, and nothing else. */
export interface Simulation {
  readonly version: string;
  /** Makes a world at tick 0, with no resources and no type but air. */
  createWorld(): World;
}

/** @internal */
export async function simulationOf(wasm: ArrayBuffer | Uint8Array): Promise<Simulation> {
  const library = await Library.load(wasm);
  return {
    version: library.readText(library.exports.busbar_version()),
    createWorld: () => new World(library),
  };
}
