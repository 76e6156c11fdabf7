import { expect, test as base } from "@playwright/test";

import { Server } from "../../../../sdk/typescript/tests/server";
import { Player } from "./player";

interface Fixtures {
  serverFlags: string[];
  server: Server;
  /** Opens the page in a browser profile of its own. */
  visit: () => Promise<Player>;
  alice: Player;
  bob: Player;
}

export const test = base.extend<Fixtures>({
  serverFlags: [[], { option: true }],

  server: async ({ serverFlags }, use, info) => {
    const server = new Server(info.outputPath("data"), serverFlags);
    await server.start();
    await use(server);
    await server.stop();
  },

  // Each test also shows that its pages threw nothing, broke no policy and asked no other host.
  visit: async ({ browser, server }, use) => {
    const problems: string[] = [];
    await use(async () => {
      const page = await browser.newPage();
      page.on("pageerror", (error) => problems.push(error.message));
      page.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) problems.push(message.text());
      });
      page.on("request", (request) => {
        if (!request.url().startsWith(server.url)) problems.push(request.url());
      });
      await page.goto(server.url);
      return new Player(page);
    });
    for (const context of browser.contexts()) await context.close();
    expect(problems).toEqual([]);
  },

  alice: async ({ visit }, use) => {
    const player = await visit();
    await player.join("alice");
    await use(player);
  },

  bob: async ({ visit }, use) => {
    const player = await visit();
    await player.join("bob");
    await use(player);
  },
});
