import { create } from "@bufbuild/protobuf";
import { expect, test } from "@playwright/test";
import { Mirror, type Point } from "busbar";
import { Area_Shape as Shape, BlockTypeSchema, FaceMode } from "busbar/protocol";

import { joinClauses, splitClauses } from "../../src/tools/clauses";
import { cutOut } from "../../src/tools/moving";
import { type Hand, type Plan, planOf, setting, sideNear } from "../../src/tools/plan";
import { Kind } from "../../src/world/content";
import { boxBetween, origin } from "../../src/world/geometry";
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
  expect(sideNear({ x: -0.1, y: 0, z: -0.5 })).toBe("east");
  expect(sideNear({ x: -0.5, y: 0, z: -0.9 })).toBe("north");
  expect(sideNear({ x: -0.5, y: 0, z: -0.5 })).toBeUndefined();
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
