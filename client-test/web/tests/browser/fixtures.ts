import { writeFileSync } from "node:fs";

import { type BrowserContextOptions, expect, test as base } from "@playwright/test";

import { Server } from "../../../../sdk/typescript/tests/server";
import { Player } from "./player";

interface Fixtures {
  serverFlags: string[];
  /** The server's config file. */
  config: string;
  server: Server;
  /** Opens the page in a browser profile of its own. */
  visit: (url?: string, options?: BrowserContextOptions) => Promise<Player>;
  alice: Player;
  bob: Player;
}

export const phone = {
  viewport: { width: 390, height: 844 },
  deviceScaleFactor: 2,
  hasTouch: true,
  isMobile: true,
};

export const test = base.extend<Fixtures>({
  serverFlags: [[], { option: true }],

  config: ["", { option: true }],

  server: async ({ serverFlags, config }, use, info) => {
    const file = info.outputPath("busbar.toml");
    writeFileSync(file, config);
    const server = new Server(info.outputPath("data"), ["--config", file, ...serverFlags]);
    await server.start();
    await use(server);
    await server.stop();
  },

  // Each test also shows that its pages threw nothing, broke no policy and asked no other host.
  visit: async ({ browser, server }, use) => {
    const problems: string[] = [];
    await use(async (url = server.url, options = {}) => {
      const page = await browser.newPage(options);
      page.on("pageerror", (error) => problems.push(error.message));
      page.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) problems.push(message.text());
      });
      page.on("request", (request) => {
        if (!request.url().startsWith(new URL(url).origin)) problems.push(request.url());
      });
      await page.goto(url);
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
