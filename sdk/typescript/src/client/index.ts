// The module `busbar`, as browsers get it. Every name here is a released promise.
import type { Worlds } from "busbar/protocol";

import { Client, type ClientOptions } from "./client.js";
import { openWebSocket } from "./websocket.js";
import { askForWorlds } from "./worlds.js";

export { amountOf, levelAt } from "./amounts.js";
export type { Client, ClientEvents, ClientOptions, Status } from "./client.js";
export { BusbarError } from "./error.js";
export { withOneWayFaces } from "./faces.js";
export { type Box, type ChunkPoint, type Point, worldBounds } from "./geometry.js";
export { type Cell, Mirror } from "./mirror.js";
export type { EditFields, RequestFields, RequestKind, ResultOf } from "./requests.js";

/** Logs in and joins a world. It rejects with a `BusbarError` if that fails. */
export function connect(options: ClientOptions): Promise<Client> {
  return Client.connect(options, {
    openSocket: openWebSocket,
    randomBytes: (count) => crypto.getRandomValues(new Uint8Array(count)),
  });
}

/** Lists the server's worlds without joining one. It rejects with a `BusbarError` if that fails. */
export function listWorlds(options: ClientOptions): Promise<Worlds> {
  return askForWorlds(options, openWebSocket);
}
