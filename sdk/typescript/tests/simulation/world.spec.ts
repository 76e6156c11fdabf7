// Figures differ from each other, so that a field in the wrong place shows.
import { readFileSync } from "node:fs";

import { expect, test } from "@playwright/test";

import * as busbar from "../../src/simulation/node.js";

const at = (x: number, y = 5): busbar.Point => ({ x, y, z: 3 });
const [source, conduit, sink, cell] = [at(-1), at(0), at(2), at(0, 6)];
const arrayOf = (...points: busbar.Point[]): Int32Array =>
  Int32Array.from(points.flatMap(({ x, y, z }) => [x, y, z]));

let simulation: busbar.Simulation;
let world: busbar.World;
let [resource, wire, battery] = [0, 0, 0];

test.beforeAll(async () => {
  simulation = await busbar.loadSimulation(readFileSync("busbar.wasm"));
});

test.beforeEach(() => {
  world = simulation.createWorld();
  world.defineResource("water");
  resource = world.defineResource("energy", "FE");
  wire = world.defineType("wire", [{ use: "conducts", resource, rate: 900 }], { reach: 9 });
  const port = { use: "stores", resource, rate: 30, capacity: 7000n, dischargeRate: 20 } as const;
  battery = world.defineType("battery", [port]);
  world.place([
    {
      position: source,
      type: world.defineType("source", [{ use: "produces", resource, rate: 50 }]),
    },
    { position: at(0), type: wire },
    { position: at(1), type: wire },
    { position: sink, type: world.defineType("sink", [{ use: "consumes", resource, rate: 80 }]) },
  ]);
});

test.afterEach(() => world.destroy());

function listed({ count, positions, resources, amounts }: busbar.Flows): string[] {
  return Array.from({ length: count }, (_, index) =>
    [...positions.subarray(3 * index, 3 * index + 3), resources[index], amounts[index]].join(" "),
  ).sort();
}

function refusal(action: () => unknown): string {
  try {
    action();
  } catch (error) {
    if (error instanceof busbar.SimulationError) return `${error.code}: ${error.message}`;
    throw error;
  }
  return "none";
}

test("names lead to ids and back", () => {
  expect([world.findType("WIRE"), world.findResource("energy")]).toEqual([wire, resource]);
  expect([world.typeName(battery), world.resourceName(resource)]).toEqual(["battery", "energy"]);
  world.definePack("[blocks.granite] # Größe\r\n");
  expect(world.typeName(world.findType("granite"))).toBe("granite");
  world.defineDefaultPack();
  expect(world.typeName(world.findType("furnace"))).toBe("furnace");
  expect(simulation.version).toMatch(/^\d+\.\d+\.\d+$/);
});

test("options reach the type", () => {
  const options = { priority: -7, size: { x: 2, y: 3, z: 4 }, surplus: true };
  const type = world.defineType("vent", [{ use: "consumes", resource, rate: 80 }], options);
  world.place([{ position: sink, type }]);
  const box = { low: sink, high: { x: 3, y: 7, z: 6 } };
  expect(world.getMachine(sink)).toMatchObject({ type, priority: -7, box });
  expect(world.why(sink).cause).toBe("no_surplus");
});

test("a block keeps its settings", () => {
  const settings = { south: "in", up: "out", east: "off", facing: "west" } as const;
  world.place([{ position: cell, type: battery, disabled: true, ...settings }]);
  expect(world.getBlock(cell)).toMatchObject({ type: battery, disabled: true, ...settings });
  expect(JSON.parse(world.command("inspect 0 6 3"))).toMatchObject({ value: settings });
});

test("a section replaces what differs", () => {
  const indices = new Uint16Array(4097).subarray(1);
  indices[256 * 1 + 16 * 2 + 3] = 1;
  world.setSection(conduit, [{ type: 0 }, { type: battery }], indices);
  expect([world.getBlock(at(1, 2)).type, world.getBlock(conduit).type]).toEqual([battery, 0]);
});

test("flows follow the paces", () => {
  world.step();
  expect(listed(world.changedFlows())).toEqual(["-1 5 3 1 50", "2 5 3 1 -50"]);
  world.step(10n);
  expect(listed(world.changedFlows())).toEqual([]);
  const skipped = world.drive("pace", arrayOf(sink, conduit), Float64Array.of(11, 1));
  expect(skipped).toEqual({ count: 1, first: [conduit] });
  world.step();
  expect(listed(world.allFlows())).toEqual(["-1 5 3 1 11", "2 5 3 1 -11"]);
  world.drive("pace", arrayOf(sink), Float64Array.of(-1));
  expect([world.getMachine(sink).pace, world.getTick()]).toEqual([undefined, 12n]);
});

test("amounts past 32 bits stay exact", () => {
  const pace = 999_999_999_999;
  world.defineType("wire", [{ use: "conducts", resource, rate: pace }]);
  world.drive("pace", arrayOf(source, sink), Float64Array.of(pace, pace));
  world.drive("budget", arrayOf(sink), Float64Array.of(1e18));
  world.step();
  expect(listed(world.changedFlows())).toEqual([`-1 5 3 1 ${pace}`, `2 5 3 1 -${pace}`]);
  expect(world.getMachine(sink).budget).toBe(10n ** 18n - BigInt(pace));
});

test("machines and networks tell their figures", () => {
  world.set(sink, "pace", "0.2");
  world.step(2);
  const machine = { resource, flow: -50n, efficiency: 250, pace: 200n, total: 100n };
  expect(world.getMachine(sink)).toMatchObject({ ...machine, stored: undefined });
  const flows = { supply: 50n, demand: 200n, flow: 50n, satisfaction: 250 };
  expect(world.getNetwork(conduit)).toMatchObject({ type: wire, resource, size: 2, ...flows });
  const why = world.why(sink);
  expect(why).toMatchObject({ cause: "shortage", resource, amount: 150n });
  expect(why.text).toContain("0.150");
});

test("a storage takes and gives", () => {
  world.place([{ position: cell, type: battery }]);
  expect(world.insert(cell, 99, { simulate: true })).toBe(30n);
  expect(world.insert(cell, 25n, { resource })).toBe(25n);
  expect(world.extract(cell, 99)).toBe(20n);
  const figures = { stored: 5n, capacity: 7000n, chargeRate: 30n, dischargeRate: 20n };
  expect(world.getMachine(cell, resource)).toMatchObject(figures);
});

test("machines that touch can need a conduit", () => {
  world.place([{ position: at(-2), type: world.findType("sink") }]);
  expect(world.why(at(-2)).cause).toBe("shortage");
  world.setDirectContacts(false);
  expect(world.why(at(-2)).cause).toBe("no_contact");
});

test("links and moves raise events", () => {
  world.place([{ position: at(6), type: wire }]);
  world.step(4);
  world.wantEvents(["link_added", "block_placed"]);
  world.link(conduit, at(6));
  expect(world.getLinks(conduit)).toEqual([at(6)]);
  world.unlink(conduit, at(6));
  expect(world.getLinks(conduit)).toEqual([]);
  world.move({ low: at(6), high: at(6) }, at(8));
  expect(world.takeEvents()).toMatchObject({
    dropped: 0,
    events: [
      { tick: 4n, kind: "link_added", position: conduit, other: at(6), moved: false },
      { kind: "block_placed", position: at(8), type: wire, resource: undefined, moved: true },
    ],
  });
  expect(world.eventJson(1)).toContain("block_placed");
});

test("chunks and worlds come back", () => {
  const [chunk, hash] = [{ x: -1, z: 0 }, world.getHash()];
  expect(world.command("hash")).toContain(hash.toString(16));
  world.unloadChunks([chunk]);
  world.loadChunks([chunk]);
  const column = world.saveChunk(chunk);
  world.unloadChunks([chunk]);
  world.evictChunk(chunk);
  expect(refusal(() => world.getBlock(source))).toMatch(/^not_loaded: /);
  world.restoreChunk(chunk, column);

  const [copy, snapshot] = [simulation.createWorld(), world.saveWorld()];
  expect(refusal(() => copy.restoreWorld(snapshot.subarray(0, 40)))).toMatch(/^damaged: /);
  copy.restoreWorld(snapshot);
  expect(copy.getHash()).toBe(hash);
  copy.destroy();
});

test("calls go on working while the memory grows", () => {
  const length = 200_000;
  const positions = new Int32Array(3 * length).fill(9);
  expect(world.drive("pace", positions, new Float64Array(length)).count).toBe(length);
  const type = world.findType("sink");
  world.place(Array.from({ length: 20_000 }, (_, x) => ({ position: at(x, 9), type })));
  expect(world.allFlows().count).toBe(20_002);
});

test("a refusal has a code and a message, and changes nothing", () => {
  const hash = world.getHash();
  expect(refusal(() => world.findType("absent"))).toMatch(/^not_found: .*absent/);
  expect(refusal(() => world.place([{ position: at(4e7), type: wire }]))).toMatch(/^outside_world/);
  expect(world.command("größe")).toMatch(/"ok":false.*größe/);
  expect(refusal(() => world.definePack(`a = ${"[".repeat(100_000)}`))).toMatch(/^invalid: /);
  expect(world.command(`trigger add t when ${"(".repeat(100_000)}`)).toContain('"ok":false');
  expect(world.getHash()).toBe(hash);
});

test("a value that does not fit is refused, and never rounded or wrapped", () => {
  const hash = world.getHash();
  const mistakes = [
    () => world.place([{ position: at(0.5), type: 0 }]),
    () => world.getBlock(at(2 ** 32)),
    () => world.step(NaN),
    () => world.step(2n ** 64n + 1n),
    () => world.drive("pace", arrayOf(source, sink), Float64Array.of(1, 2.5)),
    () => world.drive("pace", arrayOf(sink), Float64Array.of(2 ** 64)),
    () => world.drive("pace", arrayOf(sink), Float64Array.of(1, 2)),
    () => world.drive("speed" as never, arrayOf(sink), Float64Array.of(1)),
    () => world.setSection(sink, [{ type: 0 }], new Uint16Array(4095)),
    () => world.set(sink, "priority", 5 as never),
    () => world.findType("wire\0x"),
    () => world.restoreWorld(new ArrayBuffer(9) as never),
  ];
  for (const mistake of mistakes) expect(refusal(mistake), String(mistake)).toMatch(/^invalid: /);
  expect(world.getHash()).toBe(hash);
});

test("a destroyed world refuses calls", () => {
  world.destroy();
  expect(refusal(() => world.step())).toBe("invalid: the world has been destroyed");
});
