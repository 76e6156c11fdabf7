import type { Worlds } from "busbar/protocol";

import type { ClientOptions } from "./client.js";
import { Connection } from "./connection.js";
import { errorOf } from "./error.js";
import type { OpenSocket } from "./platform.js";
import { encodeHello, encodeRequest } from "./requests.js";
import { Route } from "./route.js";

/** Logs in, asks and hangs up, so that it needs no world that can be joined. */
export function askForWorlds(
  { url, name, token }: ClientOptions,
  openSocket: OpenSocket,
): Promise<Worlds> {
  return new Promise((resolve, reject) => {
    const connection = new Connection(openSocket, new Route(url).home, {
      onMessage({ message }) {
        if (message.case !== "reply") return;
        const { result } = message.value;
        if (result.case === "worlds") resolve(result.value);
        if (result.case === "error") reject(errorOf(result.value));
        connection.close();
      },
      onPingDue: () => undefined,
      onEnd: ({ reason }) => reject(reason),
    });
    connection.send(encodeHello({ name, token }));
    connection.send(encodeRequest(1n, { case: "worlds", value: {} }));
  });
}
