import { expect } from "@playwright/test";

import { test } from "./fixtures";

test("the keys alone join, build, drag, set a face and inspect", async ({ visit, server }) => {
  const alice = await visit();
  const { page } = alice;
  const { keyboard } = page;
  const spoken = page.locator("#under-cursor[aria-live]");
  const keys = async (sequence: string): Promise<void> => {
    for (const key of sequence.split(" ")) await keyboard.press(key);
  };
  await keyboard.type("alice\n");
  await alice.arrive();
  await keys("Escape");
  await expect(alice.map).toBeFocused();
  await expect(alice.map).toHaveCSS("outline-style", "solid");
  await expect(spoken).toHaveText("Air, at 0 0 0");

  await keyboard.type("bgenerator\n\n");
  await expect(spoken).toContainText("Generator, at 0 0 0");
  await keys("Shift+ArrowRight ArrowDown");
  await keyboard.type("blamp\n\n");
  await expect(spoken).toContainText("Lamp, starved, at 8 0 1");
  await keyboard.type("bwire\n ");
  await keys("Shift+ArrowLeft ArrowUp");
  await expect(spoken).toContainText(/^Dragging. Generator, at 0 0 0.*8 blocks/);
  await keys("Space");
  await expect.poll(() => server.run("get 8 0 1 efficiency")).toBe("1.000");

  await keys("4 r r");
  await expect(spoken).toContainText("East: both → in");
  await keys("Enter");
  await expect.poll(() => server.run("get 0 0 0 east")).toBe("in");

  await keys("1 Enter");
  const priority = alice.panel("Inspector").getByLabel("Priority");
  await expect(priority).toBeVisible();
  await expect(async () => {
    await keys("Tab");
    await expect(priority).toBeFocused({ timeout: 1 });
  }).toPass({ intervals: [0] });
  await keyboard.type("4\n");
  await expect.poll(() => server.run("get 0 0 0 priority")).toBe(4);
  await keys("Escape");
  await expect(alice.map).toBeFocused();
  await keyboard.type("g8 0 1\n3\n");
  await expect(spoken).toContainText("Air, at 8 0 1");
});

test("letter keys work on a Russian layout", async ({ alice }) => {
  await alice.use("Lamp", [0, 0]);
  const keyboard = await alice.page.context().newCDPSession(alice.page);
  const control = 2;
  const stroke = { key: "я", code: "KeyZ", modifiers: control };
  await keyboard.send("Input.dispatchKeyEvent", { type: "rawKeyDown", ...stroke });
  await expect(alice.notice).toHaveText("Undid 1 block");
});
