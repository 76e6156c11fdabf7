// The package as a user gets it: packed, and installed outside the checkout.
import { expect } from "@playwright/test";

import { test } from "./fixtures.js";
import { Installation } from "./installation.js";

let installation: Installation;

test.beforeAll(async () => {
  // The tests have just built it.
  installation = await Installation.of(".");
});

test.afterAll(() => installation.remove());

test("the example runs", async ({ server }) => {
  expect(await installation.runExample("client.mjs", server.tcpUrl)).toMatch(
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
  expect(await installation.checkTypes(program)).toBe("");
});

test("Node and browsers get the same few names", async () => {
  const names =
    "BusbarError,Mirror,amountOf,connect,levelAt,listWorlds,withOneWayFaces,worldBounds\n";
  for (const entry of ["busbar", "./node_modules/busbar/dist/src/client/index.js"]) {
    const program = `console.log(Object.keys(await import("${entry}")).join())`;
    expect(await installation.evaluate(program)).toBe(names);
  }
});
