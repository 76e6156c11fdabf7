import { expect, test } from "@playwright/test";
import type { Point } from "busbar";

import { formatPoint } from "../../src/world/geometry";
import { linkWorks, maxLinks, nearestToLink } from "../../src/world/poles";
import { conduitsAt } from "../../src/world/readings";
import { spot, Yard } from "./yard";

function linksOf({ mirror }: Yard): string[] {
  return [...mirror.links()].map((ends) => ends.map(formatPoint).join(" to "));
}

function partnerOf(yard: Yard, name: string, at: Point): Point | undefined {
  return nearestToLink(yard.mirror, { at, type: yard.type(name) })?.at;
}

test("a link is listed once, and still when either end has left the view", () => {
  for (const [chunk, left] of [
    [0, "40 0 0 to 1 0 0"],
    [2, "1 0 0 to 40 0 0"],
  ] as const) {
    const yard = new Yard();
    for (const x of [1, 40]) yard.put("pylon", spot(x));
    yard.link(spot(1), spot(40));
    expect(linksOf(yard)).toEqual(["1 0 0 to 40 0 0"]);
    yard.dropChunk(chunk);
    expect(linksOf(yard)).toEqual([left]);
  }
});

test("links outlast a change of their block, and work only between enabled ends", () => {
  const yard = new Yard();
  for (const x of [1, 9]) yard.put("pole", spot(x));
  yard.link(spot(1), spot(9));
  expect(linkWorks(yard.mirror, spot(1), spot(9))).toBe(true);

  yard.put("pole", spot(9), { disabled: true });
  expect(yard.cell(spot(9)).farEnds).toMatchObject([spot(1)]);
  expect(linkWorks(yard.mirror, spot(1), spot(9))).toBe(false);

  const { revision } = yard.mirror;
  for (const x of [1, 9]) yard.setLinks(spot(x));
  expect(linksOf(yard)).toEqual([]);
  expect(yard.mirror.revision).toBeGreaterThan(revision);
});

test("a new pole picks the nearest of its resource that has room", () => {
  const yard = new Yard();
  yard.put("wire", spot(15));
  yard.put("aqueduct", spot(16));
  yard.put("pole", spot(17));
  yard.put("pylon", spot(10));
  expect(partnerOf(yard, "pole", spot(14))).toEqual(spot(17));

  yard.setLinks(spot(17), ...Array.from({ length: maxLinks }, (_, z) => spot(20, z)));
  expect(partnerOf(yard, "pole", spot(14))).toEqual(spot(10));
});

test("a link is no longer than the smaller reach, in a straight line", () => {
  const yard = new Yard();
  yard.put("pole", spot(0));
  expect(partnerOf(yard, "pylon", spot(8, 4, 1))).toEqual(spot(0));
  expect(partnerOf(yard, "pylon", spot(8, 4, 2))).toBeUndefined();
  yard.put("pylon", spot(60));
  expect(partnerOf(yard, "pylon", spot(10))).toEqual(spot(60));
  expect(partnerOf(yard, "pole", spot(10))).toBeUndefined();
});

test("a pole serves the machines of its resource that have a block in its area", () => {
  const isServed = (name: string, low: Point, high = low, disabled = false): boolean => {
    const yard = new Yard();
    yard.put("pole", spot(15, 5), { disabled });
    yard.putMachine(name, low, high);
    return conduitsAt(yard.mirror, yard.cell(high)).length > 0;
  };
  expect(isServed("lamp", spot(17, 7, -2))).toBe(true);
  expect(isServed("lamp", spot(17, 7), spot(19, 9))).toBe(true);
  expect(isServed("lamp", spot(18, 5))).toBe(false);
  expect(isServed("lamp", spot(15, 5, 3))).toBe(false);
  expect(isServed("lamp", spot(17, 5), spot(17, 5), true)).toBe(false);
  expect(isServed("drain", spot(17, 5))).toBe(false);
  expect(isServed("transformer", spot(17, 5))).toBe(false);
  expect(isServed("transformer", spot(16, 5))).toBe(true);
});
