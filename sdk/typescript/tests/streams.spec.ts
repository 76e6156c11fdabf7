// The mirror on the real server's streams, for seeded random edits.
import { expect } from "@playwright/test";
import { Area_Shape as Shape } from "busbar/protocol";

import {
  type Client,
  type EditFields,
  levelAt,
  type Point,
  worldBounds,
} from "../src/client/node.js";
import { at, test } from "./fixtures.js";

const conduits = ["wire", "wire", "thin_wire", "water_pipe", "pole"];
const machines = ["generator", "lamp", "battery", "accumulator", "water_pump", "furnace"];
const faces = ["north", "south", "east", "west", "up", "down"];

/** They fall around a corner where eight sections meet. */
function* randomEdits(seed: number): Generator<EditFields, never> {
  let state = seed;
  const below = (bound: number): number => (state = (state * 48_271) % 0x7fffffff) % bound;
  const oneOf = (names: string[]): string => names[below(names.length)] ?? "";
  const somewhere = (): Point => at(below(8) - 4, below(2) - 1, below(8) - 4);
  const place = (type: string, to?: Point): EditFields["edit"] => ({
    case: "place",
    value: { type, replace: true, area: to && { shape: Shape.LINE, to } },
  });
  const set = (name: string, value: string): EditFields["edit"] => ({
    case: "set",
    value: { name, value },
  });
  const kinds: (() => EditFields["edit"])[] = [
    () => place(oneOf(conduits), somewhere()),
    () => place(oneOf(machines)),
    () => ({ case: "remove", value: {} }),
    () => set(oneOf(faces), oneOf(["both", "off", "in", "out"])),
    () => set("enabled", oneOf(["true", "false"])),
    () => ({ case: "link", value: { to: somewhere() } }),
    () => ({ case: "undo", value: {} }),
  ];
  for (;;) yield { position: somewhere(), edit: kinds[below(kinds.length)]?.() };
}

/** All that a mirror shows, but for the ids of networks and the ticks at which levels were sent. */
function contentsOf({ mirror }: Client): unknown[] {
  const { tick } = mirror;
  const cells = mirror.cellsIn(worldBounds).map(({ at, block, farEnds, machine, network }) => ({
    key: `${at.x} ${at.y} ${at.z}`,
    block,
    farEnds,
    network: network && [network.root, network.size, network.flow, levelAt(network.pool, tick)],
    machine: machine?.ports.map(({ flow, stored }) => [flow, levelAt(stored, tick)]),
  }));
  return [mirror.networks.size, ...cells.sort((a, b) => a.key.localeCompare(b.key))];
}

test.use({ serverFlags: ["--frozen"] });

for (const seed of [1, 2, 3]) {
  test(`a mirror of deltas shows what the server has, seed ${seed}`, async ({ join }) => {
    const client = await join();
    const edits = randomEdits(seed);
    for (let round = 0; round < 40; round++) {
      await client.request("edits", { edits: [1, 2, 3, 4, 5].map(() => edits.next().value) });
      await client.request("command", { line: "tick step 3" });
      // Some chunks leave the view and come back.
      if (round % 8 !== 3) continue;
      for (const x of [1, 0]) await client.request("view", { centre: { x, z: 0 }, radius: 1 });
    }
    const newcomer = await join({ name: "bob" });
    await client.request("triggers", {});
    expect(contentsOf(client)).toEqual(contentsOf(newcomer));

    const cells = client.mirror.cellsIn(worldBounds).filter(({ network }) => network);
    expect(cells.length).toBeGreaterThan(20);
    const sizes = await Promise.all(
      cells.map(({ at }) => client.request("block", { position: at, property: "size" })),
    );
    expect(cells.map(({ network }) => String(network?.size))).toEqual(
      sizes.map(({ properties }) => properties[0]?.value),
    );
  });
}
