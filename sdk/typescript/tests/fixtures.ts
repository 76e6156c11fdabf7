import { test as base } from "@playwright/test";

import { type Client, type ClientOptions, connect, type EditFields } from "../src/client/node.js";
import { Server } from "./server.js";

interface Fixtures {
  serverFlags: string[];
  server: Server;
  /** A client that is closed when the test ends. */
  join: (options?: Partial<ClientOptions>) => Promise<Client>;
}

export const test = base.extend<Fixtures>({
  serverFlags: [[], { option: true }],

  server: async ({ serverFlags }, use, info) => {
    const server = new Server(info.outputPath("data"), serverFlags);
    await server.start();
    await use(server);
    await server.stop();
  },

  join: async ({ server }, use) => {
    const clients: Client[] = [];
    await use(async (options) => {
      const client = await connect({ url: server.tcpUrl, name: "alice", ...options });
      clients.push(client);
      await client.request("view", { centre: { x: 0, z: 0 }, radius: 1 });
      return client;
    });
    for (const client of clients) client.close();
  },
});

export function at(x: number, y = 0, z = 0): { x: number; y: number; z: number } {
  return { x, y, z };
}

export function place(x: number, type: string): EditFields {
  return { position: at(x), edit: { case: "place", value: { type } } };
}
