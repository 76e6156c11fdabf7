import { create } from "@bufbuild/protobuf";
import { expect, test } from "@playwright/test";
import { Area_Shape as Shape } from "busbar/v1/protocol_pb";
import { BlockSchema, BlockTypeSchema, FaceMode } from "busbar/v1/world_pb";

import { joinClauses, splitClauses } from "../../src/tools/clauses";
import { type Hand, planOf, setting, sideNear } from "../../src/tools/plan";
import { Kind } from "../../src/world/content";
import { origin } from "../../src/world/geometry";

const hand: Hand = {
  tool: "place",
  shape: Shape.ROUTE,
  quarterTurns: 0,
  mirrored: false,
  replace: false,
};
const click = { from: origin, to: origin };
const nothing = (): undefined => undefined;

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
    [Kind.CONDUIT, FaceMode.BOTH, "off"],
    [Kind.CONSUMER, FaceMode.BOTH, "in"],
    [Kind.CONSUMER, FaceMode.OFF, "both"],
  ] as const;
  for (const [kind, east, next] of cases) {
    const cell = {
      at: origin,
      type: create(BlockTypeSchema, { kind }),
      block: create(BlockSchema, { east }),
    };
    const plan = planOf({ ...hand, tool: "faces" }, { ...click, side: "east" }, () => cell);
    expect(plan.edit).toEqual(setting(origin, "east", next));
  }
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
