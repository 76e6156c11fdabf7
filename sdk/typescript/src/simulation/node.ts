// The module `busbar/simulation`, as Node gets it: the same names, but it reads a file.
import { readFile } from "node:fs/promises";

import { type Simulation, simulationOf, wasmUrl } from "./simulation.js";

export * from "./index.js";

export async function loadSimulation(wasm?: ArrayBuffer | Uint8Array): Promise<Simulation> {
  return simulationOf(wasm ?? (await readFile(wasmUrl())));
}
