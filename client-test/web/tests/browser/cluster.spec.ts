import { spawn } from "node:child_process";
import { once } from "node:events";

import { expect } from "@playwright/test";

import { test as base } from "./fixtures";
import { Server } from "./server";

// etcd cannot tell which free port it took, so each process has a loopback address of its own.
const id = process.pid;
const address = `127.${64 + (id >> 16)}.${(id >> 8) & 255}.${id & 255}`;
const etcdUrl = `http://${address}:23790`;

const test = base.extend<{ other: Server }>({
  serverFlags: async ({}, use, info) => {
    const etcd = spawn(
      "etcd",
      [
        `--data-dir=${info.outputPath("etcd")}`,
        `--listen-client-urls=${etcdUrl}`,
        `--advertise-client-urls=${etcdUrl}`,
        `--listen-peer-urls=http://${address}:23800`,
      ],
      { stdio: "ignore" },
    );
    await once(etcd, "spawn");
    await use(["--etcd", etcdUrl, "--node", "first"]);
    etcd.kill("SIGKILL");
    await once(etcd, "close");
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
