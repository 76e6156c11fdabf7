import { create } from "@bufbuild/protobuf";
import { expect, test } from "@playwright/test";
import { Mirror, type Point } from "busbar";
import {
  Area_Shape as Shape,
  BlockTypeSchema,
  ContentSchema,
  Face,
  FaceMode,
  PreviewSchema,
} from "busbar/protocol";

import { joinClauses, splitClauses } from "../../src/tools/clauses";
import { cutOut } from "../../src/tools/moving";
import { piecesOf } from "../../src/tools/pieces";
import {
  canReplace,
  type Hand,
  type Plan,
  planOf,
  setting,
  shapeOf,
  sideNear,
  withChange,
} from "../../src/tools/plan";
import { levelsOf, type TriggerText, triggersFor } from "../../src/tools/two-levels";
import { Kind } from "../../src/world/content";
import { boxBetween, origin, pointsIn } from "../../src/world/geometry";
import { spot, Yard } from "./yard";

const hand: Hand = {
  tool: "place",
  shape: Shape.ROUTE,
  quarterTurns: 0,
  mirrored: false,
  replace: false,
};
const click = { from: origin, to: origin };
const nothing = new Mirror();

/** Poles at x = 0, 6 and 30, of which the first two are linked. */
function poleYard(): Yard {
  const yard = new Yard();
  for (const x of [0, 6, 30]) yard.put("pole", spot(x));
  yard.link(spot(0), spot(6));
  return yard;
}

function planWithPole(from: Point, to = from): Plan {
  const yard = poleYard();
  return planOf({ ...hand, type: yard.type("pole") }, { from, to }, yard.mirror);
}

test("only a conduit is routed", () => {
  const drag = { from: origin, to: { x: 3, y: 0, z: 1 } };
  for (const [kind, shape] of [
    [Kind.CONDUIT, Shape.ROUTE],
    [Kind.CONSUMER, Shape.LINE],
  ] as const) {
    const type = create(BlockTypeSchema, { kind });
    expect(planOf({ ...hand, type }, drag, nothing).edit).toMatchObject({
      edit: { value: { area: { shape } } },
    });
  }
});

test("a blueprint is held by its middle, and pasted from its lowest corner", () => {
  const blueprint = { name: "b", size: { x: 5, y: 2, z: 3 } };
  const { box, edit } = planOf(
    { ...hand, tool: "paste", blueprint, quarterTurns: 1 },
    click,
    nothing,
  );
  expect(box).toEqual({ low: { x: -1, y: 0, z: -2 }, high: { x: 1, y: 1, z: 2 } });
  expect(edit).toMatchObject({ position: box.low, edit: { value: { quarterTurns: 1 } } });
});

test("a face steps through the modes that its block has", () => {
  const cases = [
    ["wire", FaceMode.BOTH, "off"],
    ["wire", FaceMode.OFF, "in"],
    ["wire", FaceMode.OUT, "both"],
    ["lamp", FaceMode.BOTH, "in"],
    ["lamp", FaceMode.OFF, "both"],
  ] as const;
  for (const [name, east, next] of cases) {
    const yard = new Yard();
    yard.put(name, origin, { east });
    const plan = planOf({ ...hand, tool: "faces" }, { ...click, side: "east" }, yard.mirror);
    expect(plan.edit).toEqual(setting(origin, "east", next));
  }
});

test("a new pole links to the nearest, or to the one that it is dragged from", () => {
  for (const [from, partner] of [
    [spot(8), spot(6)],
    [spot(0), spot(0)],
  ] as const) {
    expect(planWithPole(from, spot(8))).toMatchObject({
      edit: { position: spot(8), edit: { case: "place", value: { area: undefined } } },
      followUp: { position: spot(8), edit: { case: "link", value: { to: partner } } },
    });
  }
});

test("a pole gets no link out of reach, or where one stands already", () => {
  const plans = [planWithPole(spot(18)), planWithPole(spot(0), spot(10)), planWithPole(spot(6))];
  expect(plans.map(({ followUp, label }) => [followUp, label])).toEqual([
    [undefined, undefined],
    [undefined, "Cannot link to the pole at 0 0 0"],
    [undefined, undefined],
  ]);
});

test("a drag from pole to pole links or unlinks them, with the link tool or a held pole", () => {
  for (const [to, kind] of [
    [spot(0), "unlink"],
    [spot(30), "link"],
  ] as const) {
    const edit = { position: spot(6), edit: { case: kind, value: { to } } };
    const plan = planOf({ ...hand, tool: "link" }, { from: spot(6), to }, poleYard().mirror);
    expect([plan.edit, planWithPole(spot(6), to).edit]).toEqual([edit, edit]);
  }
});

test("a cut grows to whole machines, and moves at the height that it is held by", () => {
  const yard = new Yard();
  yard.putMachine("lamp", spot(1, 1), spot(3, 2, 2));
  yard.putMachine("lamp", spot(0, 2), spot(0, 4));
  const cut = cutOut(yard.mirror, boxBetween(spot(0, 0, 1), spot(1, 1, 1)), 1);
  expect(cut.box).toEqual({ low: origin, high: spot(3, 4, 2) });

  const to = spot(11, 2, 1);
  expect(planOf({ ...hand, tool: "move", cut }, { from: to, to }, yard.mirror).edit).toEqual({
    position: origin,
    edit: { case: "move", value: { to: cut.box.high, destination: spot(10) } },
  });
});

test("the side near the pointer is found west and north of the origin too", () => {
  const block = boxBetween(spot(-1, -1), spot(-1, -1));
  expect(sideNear(spot(-0.1, -0.5), block)).toBe("east");
  expect(sideNear(spot(-0.5, -0.9), block)).toBe("north");
  expect(sideNear(spot(-0.5, -0.5), block)).toBeUndefined();
});

test("the sides of a large machine are those of its whole body", () => {
  const body = boxBetween(origin, spot(2, 1));
  const points = [spot(0.9, 0.15), spot(1.05, 1), spot(2.8, 1.02), spot(1.98, 1.75)];
  expect(points.map((at) => sideNear(at, body))).toEqual(["north", undefined, "east", "south"]);
});

test("a shape is not carried over from wire to machines, and a route replaces nothing", () => {
  const yard = new Yard();
  const area = { ...hand, type: yard.type("wire"), shape: Shape.BOX, replace: true };
  expect(withChange(area, { type: yard.type("pylon") }).shape).toBe(Shape.BOX);
  expect(shapeOf(withChange(area, { type: yard.type("lamp") }))).toBe(Shape.LINE);
  expect([area, { ...area, shape: Shape.ROUTE }].map(canReplace)).toEqual([true, false]);
});

test("the blocks of a preview are put together into their large machines", () => {
  const size = { x: 3, y: 1, z: 2 };
  const content = create(ContentSchema, { types: [{}, { size }] });
  const cells = [...pointsIn(boxBetween(spot(5, 1), spot(8, 3)))]
    .reverse()
    .map((position) => ({ position, block: { type: 1, facing: Face.EAST } }));
  expect(piecesOf(content, create(PreviewSchema, { cells })).map(({ box }) => box)).toMatchObject([
    boxBetween(spot(5, 1), spot(6, 3)),
    boxBetween(spot(7, 1), spot(8, 3)),
  ]);
});

test("two levels make two triggers, which are read back only while they are such a pair", () => {
  const levels = { watch: "1 0 0 fill", start: "0.9", stop: "0.2", machine: "0 0 0" };
  const [start, stop] = triggersFor("drain", levels) as [TriggerText, TriggerText];
  expect([start.text, stop.text]).toEqual([
    "when 1 0 0 fill > 0.9 do set 0 0 0 enabled true",
    "when 1 0 0 fill <= 0.2 do set 0 0 0 enabled false",
  ]);
  expect(levelsOf(start, stop)).toEqual(levels);
  expect(levelsOf(start, { ...stop, text: stop.text.replace("set 0", "set 7") })).toBeUndefined();
  expect(() => triggersFor("drain", { ...levels, stop: ".90" })).toThrow("differ");
  expect(() => triggersFor("drain", { ...levels, stop: "full" })).toThrow("numbers");
});

test("a trigger's text comes apart at its keywords, but not inside its command", () => {
  const text = "when 0 0 0 fill < 0.2 do say wait for 5 until we do more";
  const clauses = {
    when: "0 0 0 fill < 0.2",
    for: "",
    until: "",
    do: "say wait for 5 until we do more",
  };
  expect(splitClauses(text)).toEqual(clauses);
  expect(joinClauses(clauses)).toBe(text);
  const full = { ...clauses, for: "20", until: "0 0 0 fill > 0.9" };
  expect(splitClauses(joinClauses(full))).toEqual(full);
});
