import { create } from "@bufbuild/protobuf";
import { expect, test } from "@playwright/test";
import { Machine_PortSchema } from "busbar/protocol";

import { levelsAt } from "../../src/world/stores";

test("a store's chart goes back to its last change of rate, or as far as it was watched", () => {
  const stored = { amount: { low: 500n }, rate: { low: 1n }, tick: 300n };
  const stores = [create(Machine_PortSchema, { stored, capacity: 650n })];
  const valuesAfter = (...known: [bigint, bigint][]): bigint[] => [
    ...levelsAt(stores, [100n, 200n, 300n, 400n, 500n], new Map(known)).values(),
  ];
  expect(valuesAfter()).toEqual([500n, 600n, 650n]);
  expect(valuesAfter([100n, 7n])).toEqual([500n, 600n, 650n]);
  expect(valuesAfter([100n, 7n], [200n, 8n])).toEqual([7n, 8n, 500n, 600n, 650n]);
});
