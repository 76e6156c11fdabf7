import { expect } from "@playwright/test";

import { test } from "./fixtures";

test("poles link as they are placed, and light what they cover", async ({ alice, server }) => {
  await server.run("setblock -8 0 2 generator", "setblock 3 0 -2 lamp");
  const bare = await alice.brightness([-3, 3]);
  await alice.press("Pole");
  await alice.hover([-6, 0]);
  await expect.poll(() => alice.brightness([-3, 3])).toBeGreaterThan(bare);
  expect(await alice.brightness([-2, 3])).toBe(bare);

  await alice.drag([-6, 0]);
  await alice.hover([1, 0]);
  await expect(alice.tooltip).toHaveText("Links to the pole at -6 0 0");
  await alice.drag([1, 0]);
  await alice.expectLit([3, -2]);
  await expect.poll(() => alice.brightness([-3, 3])).toBe(bare);
  await alice.expectTooltip(
    [-6, 0],
    /Supply 100 FE.*Demand 5 FE.*Satisfaction 100%.*Links 1 of 16/,
  );
  await expect.poll(() => alice.brightness([-3, 3])).toBeGreaterThan(bare);

  await alice.drag([3, -2]);
  await expect(alice.panel("Inspector")).toContainText(/Covered by.*1 0 0.*Energy network/);
});

test("a drag links and unlinks two poles, or says why not", async ({ alice, server }) => {
  await server.run("setblock -6 0 0 pole", "setblock 0 0 0 pole", "setblock 6 0 0 pole");
  await alice.press("Link");
  await alice.startDrag([-6, 0], [6, 0]);
  await expect(alice.tooltip).toContainText(/12.*9/);
  await alice.page.mouse.up();
  await expect(alice.notice).toContainText(/12.*9/);

  await alice.drag([-6, 0], [0, 0]);
  await alice.expectTooltip([0, 0], "2 blocks");
  await alice.use("Pole", [0, 0], [6, 0]);
  await alice.expectTooltip([0, 0], "3 blocks");
  await alice.use("Link", [0, 0], [-6, 0]);
  await alice.expectTooltip([-6, 0], "Links 0 of 16");
  await alice.press("Undo");
  await expect(alice.notice).toHaveText("Undid 1 link");

  await alice.expectTooltip([0, 0], "Links 2 of 16");
  await alice.drag([0, 0]);
  await alice.press("Unlink 6 0 0");
  await expect(alice.panel("Inspector")).toContainText("alice unlinked it from 6 0 0");
  await alice.press("Events");
  await expect(alice.panel("Events")).toContainText(/alice added a link.*alice removed a link/);
});

test("a wire hangs towards an end out of view, and is dashed while it is off", async ({
  alice,
  server,
}) => {
  await server.run("setblock -2 0 0 pylon", "setblock -66 0 0 pylon", "link -2 0 0 -66 0 0");
  await alice.expectTooltip([-2, 0], "Links 1 of 16");
  await alice.drag([-2, 0]);
  await expect(alice.panel("Inspector")).toContainText("64 long, out of view");
  await expect.poll(() => alice.wireAlong([-12, 0], [-8, 2])).toBe(1);
  await server.run("set -2 0 0 enabled false");
  await expect.poll(() => alice.wireAlong([-12, 0], [-8, 2])).toBeLessThan(0.7);
  expect(await alice.wireAlong([-12, 0], [-8, 2])).toBeGreaterThan(0.2);
});

test("a paste shows the links that it will make, and makes them", async ({ alice, server }) => {
  await server.run("setblock -4 0 -3 pole", "setblock 4 0 -3 pole", "link -4 0 -3 4 0 -3");
  await alice.expectTooltip([4, -3], "Links 1 of 16");
  await alice.use("Copy", [-4, -3], [4, -3]);
  await expect(alice.notice).toContainText("Copied 2 blocks");
  await alice.hover([0, 2]);
  await expect(alice.tooltip).toHaveText("9 × 1: 2 blocks and 1 link");
  await expect.poll(() => alice.wireAlong([-2, 2], [2, 2])).toBe(1);
  await alice.drag([0, 2]);
  await alice.expectTooltip([4, 2], "Links 1 of 16");
});
