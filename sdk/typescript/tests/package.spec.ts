// The package as a user gets it: packed, and installed outside the checkout.
import { execFile } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

import { expect } from "@playwright/test";

import { test } from "./fixtures.js";

let folder = "";

async function run(program: string, words: string[], cwd = folder): Promise<string> {
  return (await promisify(execFile)(program, words, { cwd, timeout: 100_000 })).stdout;
}

test.beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "busbar-package-"));
  // The tests have just built it. Protobuf comes from here too, so that no registry is asked.
  const pack = ["pack", "--ignore-scripts", "--silent", "--pack-destination", folder];
  const archives = await run("npm", [...pack, ".", "./node_modules/@bufbuild/protobuf"], ".");
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  await run("npm", [
    "install",
    "--offline",
    ...archives
      .trim()
      .split("\n")
      .map((a) => `./${a}`),
  ]);
  copyFileSync(join(folder, "node_modules/busbar/examples/client.mjs"), join(folder, "client.mjs"));
});

test.afterAll(() => rmSync(folder, { recursive: true }));

test("the example runs", async ({ server }) => {
  expect(await run("node", ["client.mjs", server.tcpUrl])).toMatch(
    /^The battery holds 100000\.\nThe generator: .+\.\n$/,
  );
});

test("its types need neither the DOM's nor Node's, and follow each request", async () => {
  const program = `
    import { connect } from "busbar";
    import type { Joined, Why } from "busbar/protocol";
    const client = await connect({ url: "", name: "" });
    export const why: Why = await client.request("why", { position: { x: 1 } });
    export const joined: Joined = await client.request("join", {});
    client.on("chat", ({ text }) => text.length);
    // @ts-expect-error
    await client.request("why", { radius: 1 });
    // @ts-expect-error
    await client.request("frobnicate", {});`;
  writeFileSync(join(folder, "program.ts"), program);
  const flags = "--strict --noEmit --target es2022 --lib es2022 --module nodenext".split(" ");
  expect(await run(resolve("node_modules/.bin/tsc"), [...flags, "program.ts"])).toBe("");
});

test("Node and browsers get the same few names", async () => {
  const names = "BusbarError,Mirror,amountOf,connect,levelAt,withOneWayFaces,worldBounds\n";
  for (const entry of ["busbar", "./node_modules/busbar/dist/src/client/index.js"]) {
    const program = `console.log(Object.keys(await import("${entry}")).join())`;
    expect(await run("node", ["--input-type=module", "--eval", program])).toBe(names);
  }
});
