import { create } from "@bufbuild/protobuf";
import { expect, test } from "@playwright/test";
import { Face, FaceMode, NetworkSchema } from "busbar/protocol";

import { connects, isStarved, loadOf, satisfactionOf } from "../../src/world/readings";
import { type Settings, spot, Yard } from "./yard";

test("a one-way face of a conduit connects only to what can use that way", () => {
  const lettingIn = { east: FaceMode.OFF, inFaces: [Face.EAST] };
  const lettingOut = { east: FaceMode.OFF, outFaces: [Face.EAST] };
  const facingOut = { west: FaceMode.OFF, outFaces: [Face.WEST] };
  const cases: [Settings, string, Settings, boolean][] = [
    [lettingOut, "lamp", {}, true],
    [lettingIn, "lamp", {}, false],
    [lettingIn, "wire", facingOut, true],
    [lettingOut, "wire", facingOut, false],
  ];
  for (const [settings, name, others, expected] of cases) {
    const yard = new Yard();
    yard.put("wire", spot(0), settings);
    yard.put(name, spot(1), others);
    expect(connects(yard.mirror, yard.cell(spot(0)), "east")).toBe(expected);
  }
});

test("a vent is never starved", () => {
  const yard = new Yard();
  yard.putMachine("lamp", spot(0));
  yard.putMachine("vent", spot(1));
  expect([0, 1].map((x) => isStarved(yard.cell(spot(x)), 0n))).toEqual([true, false]);
});

test("a converter with large tanks is starved only below one pace", () => {
  const starved = [99n, 100n].map((low) => {
    const yard = new Yard();
    const ports = [{ stored: { amount: { low } }, capacity: 200n }];
    yard.putMachine("transformer", spot(0), spot(0), { ports });
    return isStarved(yard.cell(spot(0)), 0n);
  });
  expect(starved).toEqual([true, false]);
});

test("satisfaction is what was got over what was asked, and whole if nothing was", () => {
  const short = create(NetworkSchema, { demand: { low: 800n }, unmet: { low: 300n } });
  expect([short, create(NetworkSchema)].map(satisfactionOf)).toEqual([0.625, 1]);
});

test("a conduit reaches only to what could pass its resource", () => {
  const neighbours: [string, Settings][] = [
    ["lamp", {}],
    ["lamp", { north: FaceMode.IN }],
    ["lamp", { north: FaceMode.OUT }],
    ["lamp", { disabled: true }],
    ["aqueduct", {}],
    ["air", {}],
  ];
  const reached = neighbours.map(([name, settings]) => {
    const yard = new Yard();
    yard.put("wire", spot(0));
    yard.put(name, spot(0, 1), settings);
    return connects(yard.mirror, yard.cell(spot(0)), "south");
  });
  expect(reached).toEqual([true, true, false, false, false, false]);
});

test("charging a storage is no load, and drawing on one is a full load", () => {
  const loadWith = (supply: bigint, demand: bigint, flow: bigint): number =>
    loadOf(
      create(NetworkSchema, {
        supply: { low: supply },
        demand: { low: demand },
        flow: { low: flow },
      }),
    );
  expect([loadWith(100n, 5n, 100n), loadWith(0n, 40n, 40n), loadWith(20n, 40n, 20n)]).toEqual([
    0.05, 1, 2,
  ]);
});
