// The archive that `scripts/package npm` has made, installed outside the checkout.
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";

import { expect, test } from "@playwright/test";

import { Installation } from "../installation.js";

const { version } = JSON.parse(readFileSync("package.json", "utf8")) as { version: string };
const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const exampleLines = [
  "Tick 1: the furnace got 60 FE.",
  "Tick 2: the furnace got 30 FE.",
  "After a restore: shortage.",
];

let installation: Installation;

test.use({ launchOptions: { executablePath: onPath.find(existsSync), args: ["--disable-gpu"] } });

test.beforeAll(async () => {
  installation = await Installation.of(`../../build/release/busbar-${version}.tgz`);
});

test.afterAll(() => installation.remove());

test("the example runs in Node", async () => {
  expect(await installation.runExample("simulation.mjs")).toBe(`${exampleLines.join("\n")}\n`);
});

test("the example runs in a browser, with no bundler", async ({ page }) => {
  const body = `
    <script type="importmap">
      { "imports": { "busbar/simulation": "/node_modules/busbar/dist/src/simulation/index.js" } }
    </script>
    <script type="module" src="/node_modules/busbar/examples/simulation.mjs"></script>`;
  // The test answers every request itself.
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === "/") return route.fulfill({ contentType: "text/html", body });
    return route.fulfill({ path: join(installation.folder, pathname) });
  });
  const lines: string[] = [];
  page.on("console", (message) => lines.push(message.text()));
  page.on("pageerror", (error) => lines.push(error.message));
  await page.goto("http://127.0.0.1/");
  await expect.poll(() => lines).toEqual(exampleLines);
});

test("a world that runs out of memory is lost, and the others go on", async () => {
  const program = `
    import { loadSimulation } from "busbar/simulation";
    const simulation = await loadSimulation();
    const [large, small] = [simulation.createWorld(), simulation.createWorld()];
    const codeOf = (action) => { try { action(); } catch (error) { return error.code; } };
    large.defineDefaultPack();
    console.log(codeOf(() => large.command("fill 0 0 0 255 15 255 furnace")));
    console.log(codeOf(() => large.step()));
    large.destroy();
    console.log(codeOf(() => small.restoreWorld(new Uint8Array(2 ** 26))));
    small.defineDefaultPack();
    console.log(small.command("fill 0 0 0 9 9 9 furnace"));`;
  expect(await installation.evaluate(program, "--wasm-max-mem-pages=512")).toBe(
    `${"out_of_memory\n".repeat(3)}{"ok":true,"value":1000}\n`,
  );
});

test("its types need neither the DOM's nor Node's", async () => {
  const program = `
    import { loadSimulation, type Cause, type World } from "busbar/simulation";
    const world: World = (await loadSimulation()).createWorld();
    export const cause: Cause = world.why({ x: 0, y: 0, z: 0 }).cause;
    export const amounts: Float64Array = world.changedFlows().amounts;
    // @ts-expect-error
    world.drive("speed", new Int32Array(), new Float64Array());`;
  expect(await installation.checkTypes(program)).toBe("");
});

test("Node and browsers get the same few names", async () => {
  for (const entry of ["busbar/simulation", "./node_modules/busbar/dist/src/simulation/index.js"]) {
    const program = `console.log(Object.keys(await import("${entry}")).join())`;
    expect(await installation.evaluate(program)).toBe("SimulationError,loadSimulation\n");
  }
});
