import { expect } from "@playwright/test";

import { test } from "./fixtures";

test("two players build one circuit and see it light, and a cut darkens it", async ({
  alice,
  bob,
}) => {
  await alice.use("Generator", [-3, 0]);
  await bob.use("Lamp", [3, 0]);
  await alice.expectDark([3, 0]);

  await alice.use("Wire", [-3, 0], [0, 0]);
  await bob.use("Wire", [1, 0], [3, 0]);
  for (const player of [alice, bob]) await player.expectLit([3, 0]);

  // The last wire, as the pool of any that stayed would keep the lamp lit for a while.
  await bob.use("Break", [2, 0]);
  for (const player of [alice, bob]) await player.expectDark([3, 0]);
});

test("a copy is pasted turned, undone and redone", async ({ alice, server }) => {
  await server.run("setblock -3 0 -3 generator", "setblock -2 0 -3 wire", "setblock -1 0 -3 lamp");
  await alice.use("Copy", [-3, 0], [-1, 0]);
  await expect(alice.notice).toHaveText("There is nothing to copy there");
  await alice.drag([-3, -3], [-1, -3]);
  await expect(alice.notice).toHaveText("Copied 3 blocks");
  await alice.page.keyboard.press("r");
  await alice.drag([4, 0]);
  await alice.expectLit([4, 1]);
  await alice.expectTooltip([4, -1], "Generator");

  await alice.page.keyboard.press("Control+z");
  await expect(alice.notice).toHaveText("Undid 3 blocks");
  await expect(alice.tooltip).toBeHidden();
  expect(await server.run("get 4 0 1 block")).toBe("air");

  await alice.press("Redo");
  await alice.expectLit([4, 1]);
});

test("a refused placement says why, and a right click or Escape cancels", async ({
  alice,
  server,
}) => {
  const { mouse, keyboard } = alice.page;
  await server.run("setblock 2 0 0 stone");
  await alice.press("Wire");
  await alice.press("Line");
  await alice.startDrag([0, 0], [4, 0]);
  await expect(alice.tooltip).toContainText(/2.0.0/);
  await alice.hover([0, 3]);
  await expect(alice.tooltip).toHaveText("1 × 4: 4 blocks");
  await mouse.down({ button: "right" });
  await mouse.up({ button: "right" });
  await mouse.up();

  await alice.startDrag([0, 0], [0, 3]);
  await keyboard.press("Escape");
  await mouse.up();

  await alice.press("Route");
  await alice.drag([0, 0], [4, 0]);
  await alice.expectTooltip([4, 0], "7 blocks");
  expect(await server.run("get 0 0 3 block")).toBe("air");
});

test("a face that is switched off splits a network", async ({ alice, server }) => {
  await server.run("fill 0 0 0 4 0 0 wire");
  await alice.expectTooltip([0, 0], "5 blocks");
  await alice.use("Faces", [1.4, 0]);
  await alice.expectTooltip([0, 0], "2 blocks");
  expect(await server.run("get 1 0 0 east")).toBe("off");
});

test("a selection is cut and moved with what it holds, and the move is undone", async ({
  alice,
  server,
}) => {
  const { keyboard } = alice.page;
  await server.run("setblock -4 0 -2 battery stored=700", "setblock -3 0 -2 stone");
  await server.run("setblock 3 0 2 lamp");
  await alice.expectTooltip([3, 2], "Lamp");
  await keyboard.press("Control+x");
  await alice.drag([0, 0], [1, 1]);
  await expect(alice.notice).toHaveText("There is nothing to move there");
  await alice.drag([3, 2]);
  await keyboard.press("Escape");

  await alice.drag([-4, -2], [-3, -2]);
  await alice.drag([2, 2]);
  await expect(alice.notice).toContainText(/3.0.2/);
  await alice.hover([2, 0]);
  await expect(alice.tooltip).toHaveText("2 × 1: 2 blocks");
  await alice.drag([2, 0]);
  await expect(alice.notice).toHaveText("Moved 2 blocks");
  await alice.expectTooltip([2, 0], "Stored 700 /");
  expect(await server.run("get -4 0 -2 block")).toBe("air");

  await keyboard.press("Control+z");
  await alice.expectTooltip([-4, -2], "Stored 700 /");
  expect(await server.run("get 2 0 0 block")).toBe("air");
});

test.describe("with a pack of its own", () => {
  test.use({ serverFlags: ["--content", "tests/browser/pack.toml"] });

  test("a large machine is placed turned, across chunks, and broken whole", async ({
    alice,
    server,
  }) => {
    await expect(alice.page.getByLabel("Palette").getByRole("button")).toHaveText([
      "Cable",
      "Blast kiln",
    ]);
    await alice.press("Blast kiln");
    await alice.page.keyboard.press("r");
    await alice.drag([-1, 0]);
    await alice.expectDark([-1, 1]);
    await alice.expectTooltip([0, -1], /Blast kiln.*Efficiency/);

    // The drag starts on the far side of the machine, and the route leaves from the near one.
    await alice.use("Cable", [-1, 0], [3, 0]);
    await alice.expectTooltip([3, 0], "3 blocks");

    await alice.use("Break", [0, 1]);
    await expect.poll(() => server.run("get -1 0 -1 block")).toBe("air");
  });
});
