import { expect } from "@playwright/test";

import { etcdUrl, startEtcd } from "../../../../sdk/typescript/tests/etcd";
import { Server } from "../../../../sdk/typescript/tests/server";
import { test as base } from "./fixtures";

const test = base.extend<{ other: Server }>({
  serverFlags: async ({}, use, info) => {
    const etcd = await startEtcd(info.outputPath("etcd"));
    await use(["--etcd", etcdUrl, "--node", "first"]);
    await etcd.stop();
  },

  other: async ({ server }, use, info) => {
    await expect.poll(() => server.run("world list")).toHaveLength(1);
    const other = new Server(info.outputPath("other"), ["--etcd", etcdUrl, "--node", "other"]);
    await other.start();
    await other.run("world move world other");
    await use(other);
    await other.stop();
  },
});

test("the page follows its world to other nodes", async ({ other, alice, server }) => {
  await alice.use("Generator", [0, 0]);
  await alice.expectTooltip([0, 0], "Generator");
  expect(await other.run("list")).toHaveLength(1);

  await other.run("world move world first");
  await alice.use("Lamp", [1, 0]);
  await alice.expectLit([1, 0]);
  expect(await server.run("list")).toHaveLength(1);
  await expect(alice.page.getByRole("alert")).toBeHidden();
});

test("a move brings no news of players who join", async ({ other, alice, bob, server }) => {
  await bob.press("Events");
  await other.run("world move world first");
  await expect.poll(() => server.run("list")).toHaveLength(2);
  await alice.use("Lamp", [0, 0]);
  await expect(bob.panel("Events")).toContainText("alice placed lamp");
  await alice.press("Events");
  await expect(alice.panel("Events").getByText("joined")).toHaveCount(1);
  await expect(bob.panel("Events").getByText("joined")).toHaveCount(0);
});

test("a page whose node has stopped is reloaded, and goes on with the other", async ({
  other,
  alice,
  server,
}) => {
  await alice.page.evaluate(async () => void (await navigator.serviceWorker.ready));
  await server.stop();
  await alice.page.reload();
  await alice.arrive();
  await alice.use("Lamp", [0, 0]);
  await expect.poll(() => other.run("get 0 0 0 block")).toBe("lamp");
});

test("a node that no browser has visited admits the pages of one that has stopped", async ({
  other,
  server,
}) => {
  await server.stop();
  const response = await fetch(other.url, { headers: { Origin: new URL(server.url).origin } });
  expect(response.status).toBe(200);
});

test("an edit waits while the world's node is dead, and the page says so", async ({
  other,
  alice,
}) => {
  await other.stop("SIGKILL");
  await alice.use("Lamp", [0, 0]);
  const banner = alice.page.getByRole("alert");
  await expect(banner).toContainText("the server cannot be reached. 1 edit will be sent.");
  await other.start();
  await alice.expectDark([0, 0]);
});
