// The module `busbar`, as Node gets it: the same names, with TCP.
import { randomBytes } from "node:crypto";

import type { Worlds } from "busbar/protocol";

import { Client, type ClientOptions } from "./client.js";
import type { OpenSocket } from "./platform.js";
import { isTcp } from "./route.js";
import { openTcp } from "./tcp.js";
import { openWebSocket } from "./websocket.js";
import { askForWorlds } from "./worlds.js";

export * from "./index.js";

function socketsFor({ ca }: ClientOptions): OpenSocket {
  return (url, listener) =>
    isTcp(url) ? openTcp(url, listener, ca) : openWebSocket(url, listener);
}

export function connect(options: ClientOptions): Promise<Client> {
  return Client.connect(options, { openSocket: socketsFor(options), randomBytes });
}

export function listWorlds(options: ClientOptions): Promise<Worlds> {
  return askForWorlds(options, socketsFor(options));
}
