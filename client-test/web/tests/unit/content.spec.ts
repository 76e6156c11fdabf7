import { create } from "@bufbuild/protobuf";
import { expect, test } from "@playwright/test";
import { BlockTypeSchema } from "busbar/protocol";

import { answersTo, titleOf } from "../../src/world/content";

test("a type is found by its title, its name and its older names", () => {
  const type = create(BlockTypeSchema, { name: "lighting:arc_lamp", aliases: ["torch"] });
  expect(titleOf(type.name)).toBe("Lighting: arc lamp");
  const searches = ["Lighting: arc l", "lighting:arc_lamp", "torch", "pole"];
  expect(searches.map((search) => answersTo(type, search))).toEqual([true, true, true, false]);
});
