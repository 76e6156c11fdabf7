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
