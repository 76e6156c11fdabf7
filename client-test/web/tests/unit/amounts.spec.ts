import { expect, test } from "@playwright/test";

import { readable } from "../../src/ui/text";
import { formatAmount, formatPercent, formatRate, plainAmount } from "../../src/world/amounts";

test("amounts are written exactly", () => {
  const amounts = [0n, 1n, -500n, 10_000n, 1_200_050n];
  expect(amounts.map(plainAmount)).toEqual(["0", "0.001", "-0.5", "10", "1200.05"]);
  expect(amounts.map(formatAmount)).toEqual(["0", "0.001", "-0.5", "10", "1,200.05"]);
  expect(formatAmount(10n ** 21n + 1n)).toBe("1,000,000,000,000,000,000.001");
});

test("a percentage is not rounded to all or to nothing", () => {
  expect([0, 0.001, 0.5, 0.999, 1].map(formatPercent)).toEqual(["0%", "<1%", "50%", "99%", "100%"]);
});

test("a rate keeps its unit, if its resource has one", () => {
  const rates = [
    formatRate(1_234_500n, "FE"),
    formatRate(1_234_500n, "FE", "short"),
    formatRate(5000n, ""),
  ];
  expect(rates).toEqual(["1,234.5 FE/t", "1.23K FE/t", "5/t"]);
});

test("the server's amounts are rewritten, but not what it quotes or addresses", () => {
  expect(readable("load must be at most 1000.000, not '2000.500'")).toBe(
    "load must be at most 1,000, not '2000.500'",
  );
  expect(readable("a pole's 0.250 at 10.100.1.200")).toBe("a pole's 0.25 at 10.100.1.200");
});
