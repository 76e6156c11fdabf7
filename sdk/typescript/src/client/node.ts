// The module `busbar`, as Node gets it: the same names, with TCP.
import { randomBytes } from "node:crypto";

import { Client, type ClientOptions } from "./client.js";
import type { OpenSocket } from "./platform.js";
import { isTcp } from "./route.js";
import { openTcp } from "./tcp.js";
import { openWebSocket } from "./websocket.js";

export * from "./index.js";

export function connect(options: ClientOptions): Promise<Client> {
  const openSocket: OpenSocket = (url, listener) =>
    isTcp(url) ? openTcp(url, listener, options.ca) : openWebSocket(url, listener);
  return Client.connect(options, { openSocket, randomBytes });
}
