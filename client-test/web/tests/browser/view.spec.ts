import { expect } from "@playwright/test";

import { test } from "./fixtures";

test("the map shows one height with its neighbours ghosted, and goes far", async ({
  alice,
  server,
}) => {
  const { keyboard } = alice.page;
  const empty = await alice.brightness([0, 0]);
  await server.run("setblock 0 1 0 lamp", "setblock 0 2 0 generator");
  await expect.poll(() => alice.brightness([0, 0])).toBeGreaterThan(empty);
  expect(await alice.brightness([0, 0])).toBeLessThan(0.6);
  await alice.hover([0, 0]);
  await expect(alice.tooltip).toBeHidden();
  await keyboard.press("e");
  await alice.expectLit([0, 0]);

  await server.run("setblock -70000 -5 9000 battery");
  await alice.page.getByLabel("Go to").fill("-70003 -5 9000");
  await keyboard.press("Enter");
  await alice.expectTooltip([3, 0], "Battery");
  await alice.drag([3, 0], [1, 2]);
  await alice.expectTooltip([1, 2], "Battery");
});

test("a network's storage is that of the stores on it, each counted once", async ({
  alice,
  server,
}) => {
  await server.run(
    "fill -4 0 0 0 0 0 wire",
    "setblock -1 0 1 accumulator stored=300",
    "setblock -4 1 0 battery stored=20",
    "setblock -4 0 1 battery stored=4 north=off",
    "setblock -4 0 3 battery stored=1",
  );
  await alice.expectTooltip([-4, 3], "Battery");
  await alice.drag([-3, 0]);
  await expect(alice.panel("Inspector")).toContainText("Stores 320 /");
});
