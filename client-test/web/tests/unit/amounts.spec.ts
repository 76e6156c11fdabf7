import { expect, test } from "@playwright/test";

import { formatAmount, formatPercent, plainAmount } from "../../src/world/amounts";

test("amounts are written exactly", () => {
  const amounts = [0n, 1n, -500n, 10_000n, 1_200_050n];
  expect(amounts.map(plainAmount)).toEqual(["0", "0.001", "-0.5", "10", "1200.05"]);
  expect(amounts.map(formatAmount)).toEqual(["0", "0.001", "-0.5", "10", "1,200.05"]);
  expect(formatAmount(10n ** 21n + 1n)).toBe("1,000,000,000,000,000,000.001");
});

test("a percentage is not rounded to all or to nothing", () => {
  expect([0, 0.001, 0.5, 0.999, 1].map(formatPercent)).toEqual(["0%", "<1%", "50%", "99%", "100%"]);
});
