// The client against the real server.
import { readFileSync, writeFileSync } from "node:fs";

import { expect } from "@playwright/test";
import { Error_Code as Code, Role, Why_Cause as Cause } from "busbar/protocol";

import {
  BusbarError,
  connect,
  type EditFields,
  listWorlds,
  worldBounds,
} from "../src/client/node.js";
import { makeCertificate } from "./certificate.js";
import { etcdUrl, startEtcd } from "./etcd.js";
import { at, place, test } from "./fixtures.js";
import { Relay } from "./relay.js";
import { Server } from "./server.js";

const insertOne: EditFields = {
  position: at(0),
  edit: { case: "insert", value: { amount: 1000n } },
};

test("a request gives its result, and a refusal its code and place", async ({ join }) => {
  const client = await join();
  expect(client.welcome.role).toBe(Role.ADMIN);
  expect((await client.edit(place(3, "lamp"))).changed).toBe(1n);
  expect(client.mirror.cellAt(at(3))?.type.name).toBe("lamp");
  expect((await client.request("why", { position: at(3) })).cause).toBe(Cause.NO_CONTACT);

  const refused = client.edit(place(3, "wire"));
  await expect(refused).rejects.toBeInstanceOf(BusbarError);
  await expect(refused).rejects.toMatchObject({ code: Code.OCCUPIED, position: at(3) });
  await expect(client.request("why", {})).rejects.toMatchObject({ code: Code.INVALID });

  const text = "x".repeat(client.welcome.maxFrameBytes);
  await expect(client.request("say", { text })).rejects.toMatchObject({ code: Code.TOO_LARGE });
  expect(client.status.state).toBe("online");
});

test("a first connection that fails says why", async ({ server }) => {
  const url = server.tcpUrl;
  for (const [options, code] of [
    [{ url, name: "no spaces" }, Code.INVALID],
    [{ url, name: "alice", world: "atlantis" }, Code.NOT_FOUND],
    [{ url: "127.0.0.1", name: "alice" }, Code.INVALID],
  ] as const) {
    await expect(connect(options)).rejects.toMatchObject({ code });
  }
  await server.stop();
  await expect(connect({ url, name: "alice" })).rejects.toMatchObject({
    code: Code.UNAVAILABLE,
    cause: { code: "ECONNREFUSED" },
  });
});

test("a builder's burst of requests waits for room, and none is refused", async ({
  join,
  server,
}) => {
  await server.run("account set alice builder", "setblock 0 0 0 lamp");
  const client = await join();
  const burst = Array.from({ length: 200 }, () => client.request("why", { position: at(0) }));
  expect(await Promise.all(burst)).toHaveLength(200);
});

test("edits whose replies are lost are applied once", async ({ join, server }) => {
  const relay = await Relay.to(server.port);
  const client = await join({ url: `tcp://127.0.0.1:${relay.port}` });
  await client.edit(place(0, "battery"));
  relay.isDeaf = true;
  const sent = [1, 2, 3].map(() => client.request("edits", { edits: [insertOne] }));
  await expect.poll(async () => Number(await server.run("get 0 0 0 stored"))).toBe(3);
  relay.cut();
  expect((await Promise.all(sent)).map(({ repeated }) => repeated)).toEqual([true, true, true]);
  expect(Number(await server.run("get 0 0 0 stored"))).toBe(3);
  relay.stop();
});

test("edits are applied once across a crash, and the view and events come back", async ({
  join,
  server,
}) => {
  const client = await join();
  const events: string[] = [];
  client.on("events", (batch) => events.push(...batch.events.map(({ name }) => name)));
  await client.edit(place(0, "battery"));
  await client.request("subscribe", { filters: [{ names: ["block_broken"] }] });
  const edits = Array.from({ length: 50 }, () => client.edit(insertOne));
  await server.stop("SIGKILL");
  edits.push(client.edit(insertOne));
  await server.start();
  await Promise.all(edits);
  expect(Number(await server.run("get 0 0 0 stored"))).toBe(51);

  expect(client.mirror.blockAt(at(0))).toBeDefined();
  await client.edit({ position: at(0), edit: { case: "remove", value: {} } });
  expect([client.mirror.blockAt(at(0)), events]).toEqual([undefined, ["block_broken"]]);
});

test("the worlds are listed without a join, for those who may log in", async ({ server }) => {
  await server.run("world create mars", "world unload world", "token create bob");
  const { worlds } = await listWorlds({ url: server.tcpUrl, name: "alice" });
  expect(worlds).toMatchObject([
    { name: "mars", open: true },
    { name: "world", open: false },
  ]);
  await expect(listWorlds({ url: server.tcpUrl, name: "bob" })).rejects.toThrow("token");
});

test("a change of role reaches the client", async ({ join, server }) => {
  const client = await join();
  await server.run("account set alice spectator");
  await expect.poll(() => client.welcome.role).toBe(Role.SPECTATOR);
});

test("the mirror has blocks at every height", async ({ join, server }) => {
  const client = await join();
  await server.run("setblock 0 32767 0 wire", "setblock 0 -32768 0 lamp");
  await expect
    .poll(() =>
      client.mirror
        .cellsIn(worldBounds)
        .map((cell) => cell.at.y)
        .sort(),
    )
    .toEqual([-32768, 32767]);
});

test("a step whose reply is lost runs once, and flows go on afterwards", async ({
  join,
  server,
}) => {
  await server.run("tick freeze", "setblock 0 0 0 generator", "setblock 1 0 0 lamp");
  const relay = await Relay.to(server.port);
  const client = await join({ url: `tcp://127.0.0.1:${relay.port}` });
  await client.request("subscribe", { flows: true });
  const flows: bigint[] = [];
  client.on("flows", ({ amounts }) => flows.push(...amounts));

  relay.isDeaf = true;
  const until = client.mirror.tick + 7n;
  const stepped = client.request("step", { until });
  await expect.poll(() => server.run("get 1 0 0 total")).toBe("35.000");
  relay.cut();
  await stepped;
  expect(client.mirror.tick).toBe(until);
  expect(flows).toContain(-5000n);
  relay.stop();
});

test("a kick closes the client, and later requests get its reason", async ({ join, server }) => {
  const client = await join();
  await server.run("kick alice too loud");
  await expect.poll(() => client.status.state).toBe("closed");
  await expect(client.request("ping", {})).rejects.toMatchObject({ code: Code.KICKED });
});

test("TLS checks the server's certificate", async ({}, info) => {
  const { certificate, key } = makeCertificate(info.outputPath());
  const config = info.outputPath("busbar.toml");
  writeFileSync(config, `[tls]\ncertificate = "${certificate}"\nkey = "${key}"\n`);
  const server = new Server(info.outputPath("data"), ["--config", config]);
  await server.start();
  try {
    const options = { url: server.tcpUrl.replace("tcp", "tls"), name: "alice" };
    await expect(connect(options)).rejects.toMatchObject({
      cause: { code: "DEPTH_ZERO_SELF_SIGNED_CERT" },
    });
    const client = await connect({ ...options, ca: readFileSync(certificate, "utf8") });
    expect(client.mirror.world).toBe("world");
    client.close();
  } finally {
    await server.stop();
  }
});

const inCluster = test.extend({
  serverFlags: async ({}, use, info) => {
    const etcd = await startEtcd(info.outputPath("etcd"));
    await use(["--etcd", etcdUrl, "--node", "first"]);
    await etcd.stop();
  },
});

inCluster(
  "edits follow a world that moves, and are applied once",
  async ({ join, server }, info) => {
    await expect.poll(() => server.run("world list")).toHaveLength(1);
    const other = new Server(info.outputPath("other"), ["--etcd", etcdUrl, "--node", "other"]);
    await other.start();
    try {
      const client = await join();
      await client.edit(place(0, "battery"));
      const move = { isOver: false };
      const moving = other.run("world move world other").finally(() => (move.isOver = true));
      let count = 0;
      for (let after = 0; after < 3; after += Number(move.isOver), count++)
        await client.edit(insertOne);
      await moving;
      expect(Number(await other.run("get 0 0 0 stored"))).toBe(count);
    } finally {
      await other.stop();
    }
  },
);
