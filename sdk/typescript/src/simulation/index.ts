// The module `busbar/simulation`, as browsers get it. Every name here is a released promise.
import { type Simulation, simulationOf, wasmUrl } from "./simulation.js";

export type { Box, ChunkPoint, Point } from "../client/geometry.js";
export { type ErrorCode, SimulationError } from "./error.js";
export type { Simulation } from "./simulation.js";
export type {
  Amount,
  Block,
  Cause,
  Direction,
  EventKind,
  Explanation,
  Face,
  Figure,
  Flows,
  Machine,
  Network,
  Placement,
  Port,
  Skipped,
  TransferOptions,
  TypeOptions,
  WorldEvent,
} from "./types.js";
export type { World } from "./world.js";

/** `wasm` is the content of `busbar/busbar.wasm`. By default that is read from the package. */
export async function loadSimulation(wasm?: ArrayBuffer | Uint8Array): Promise<Simulation> {
  return simulationOf(wasm ?? (await download(wasmUrl())));
}

async function download(url: URL): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot fetch ${url.href}: status ${response.status}`);
  return response.arrayBuffer();
}
