// The time of a frame while a large factory is panned with an overlay. The baseline is the page of
// the first release, which is built from the history and plays on the same server.
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

import { expect, type Page } from "@playwright/test";
import { buildSync } from "esbuild";

import type { Server } from "../../../../sdk/typescript/tests/server";
import { test } from "../browser/fixtures";
import type { Player } from "../browser/player";

const release = "ff40b89";
const viewport = { width: 1440, height: 900 };
const rounds = 3;
const framesPerRound = 40;

interface Case {
  readonly name: string;
  readonly player: Player;
  readonly frames: { busyMs: number; wholeMs: number }[];
}

test.use({ config: "limits.view_radius = 20" });

/** Gives the folder of its app.js and style.css. */
function buildRelease(folder: string): string {
  mkdirSync(folder, { recursive: true });
  const archive = execFileSync("git", ["archive", release, "client-test/web", "proto"], {
    cwd: "../..",
  });
  execFileSync("tar", ["--extract", "--directory", folder], { input: archive });
  const web = join(folder, "client-test/web");
  symlinkSync(resolve("node_modules"), join(web, "node_modules"));
  execFileSync("node", ["build.js", "."], { cwd: web });
  buildSync({
    absWorkingDir: web,
    entryPoints: { app: "src/main.ts", style: "style/main.css" },
    bundle: true,
    minify: true,
    format: "esm",
    outdir: folder,
  });
  return folder;
}

/** Rows of wire between rows of machines, with a reactor each. Most of the machines are short. */
async function buildFactory(
  server: Server,
  world: string,
  across: number,
  down: number,
): Promise<void> {
  await server.run(`world create ${world}`, `world use ${world}`);
  const [west, east] = [-across / 2, across / 2 - 1];
  for (let row = 0; row < down / 2; row++) {
    const z = 2 * row - down / 2;
    await server.run(
      `fill ${west} 0 ${z} ${east} 0 ${z} heavy_wire`,
      `fill ${west} 0 ${z + 1} ${east} 0 ${z + 1} ${row % 3 === 0 ? "lamp" : "furnace"} south=off`,
      `setblock ${west} 0 ${z} reactor load=${row % 2 === 0 ? 0.2 : 1}`,
    );
  }
}

/** Pans a little in each frame, with the key that both pages have for it. */
async function pan(page: Page, frames: number): Promise<Case["frames"][number]> {
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busyMs = async (): Promise<number> => {
    const { metrics } = await tools.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN);
  };
  const before = await busyMs();
  const wholeMs = await page.evaluate(async (count) => {
    const start = performance.now();
    for (let frame = 0; frame < count; frame++) {
      const key = "daad"[frame % 4];
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      await new Promise(requestAnimationFrame);
    }
    return performance.now() - start;
  }, frames);
  const busy = (await busyMs()) - before;
  await tools.detach();
  return { busyMs: busy / frames, wholeMs: wholeMs / frames };
}

function tableOf(cases: Case[]): string {
  const best = ({ frames }: Case, key: "busyMs" | "wholeMs"): number =>
    Math.min(...frames.map((each) => each[key]));
  const rows = cases.map((each, i) => {
    const above = cases[i - 1];
    const ratio = above ? (best(each, "busyMs") / best(above, "busyMs")).toFixed(3) : "";
    const times = (["wholeMs", "busyMs"] as const).map((key) => `${best(each, key).toFixed(1)} ms`);
    return `| ${each.name} | ${times.join(" | ")} | ${ratio} |\n`;
  });
  return `| page | blocks | frame | its CPU time | against the row above |\n| --- | ---: | ---: | ---: | ---: |\n${rows.join("")}`;
}

test("panning", async ({ visit, server }, info) => {
  const released = buildRelease(info.outputPath("release"));
  await buildFactory(server, "small", 160, 126);
  await buildFactory(server, "large", 500, 400);

  /** Each page gets its address, or else its session, so that the factory fills the screen. */
  async function open(name: string, world: string, zoom: number, files?: string): Promise<Case> {
    const player = await visit(`${server.url}#world=${world}&at=0,0,0&zoom=${zoom}`, { viewport });
    const { page } = player;
    if (files) {
      await page.route(/\/(app\.js|style\.css)$/, (route) =>
        route.fulfill({ path: join(files, new URL(route.request().url()).pathname) }),
      );
      const session = { login: { name: "before", token: "", world }, camera: { zoom } };
      await page.evaluate(
        (text) => sessionStorage.setItem("busbar.session", text),
        JSON.stringify(session),
      );
      await page.reload();
    } else {
      await player.tryToJoin("now");
    }
    await player.press("Close Help");
    await player.press("Efficiency");
    await expect(player.map).toHaveAttribute("aria-busy", "false", { timeout: 300_000 });
    return { name, player, frames: [] };
  }

  const cases: Case[] = [];
  for (const [name, world, zoom, files] of [
    ["the first release, at 6 pixels a block | 20,160", "small", 6, released],
    ["this one, at 6 pixels a block | 20,160", "small", 6],
    ["this one, at 2 pixels a block | 200,000", "large", 2],
  ] as const) {
    const each = await open(name, world, zoom, files);
    const { page } = each.player;
    for (let round = 0; round < rounds; round++) each.frames.push(await pan(page, framesPerRound));
    await page.screenshot({ path: info.outputPath(`${cases.length}.png`) });
    await page.close();
    cases.push(each);
  }
  writeFileSync(join(info.project.outputDir, "panning.md"), tableOf(cases));
});
