// Nothing that a player has made or typed is lost by a slip, or by a slow link.
import { expect } from "@playwright/test";

import { Relay } from "../../../../sdk/typescript/tests/relay";
import { test } from "./fixtures";

test("a double click on Remove asks once, and removes one", async ({ alice, server }) => {
  await server.run("setblock 0 0 0 lamp");
  await alice.use("Copy", [0, 0]);
  await alice.press("Blueprints");
  for (const name of ["first", "second"]) {
    await alice.page.getByLabel("Name").fill(name);
    await alice.press("Save blueprint");
    await expect(alice.panel("Blueprints")).toContainText(name);
  }
  await alice.page.getByRole("button", { name: "Remove first" }).dblclick();
  await alice.answer("Remove");
  await expect(alice.panel("Blueprints").locator("strong")).toHaveText(["clipboard", "second"]);
  await alice.press("Remove second");
  await alice.page.keyboard.press("Escape");
  await expect(alice.page.getByRole("alertdialog")).toBeHidden();
  await expect(alice.panel("Blueprints")).toContainText("second");
});

test("a blueprint is saved from the last copy, and replaced only after a question", async ({
  alice,
  server,
}) => {
  const panel = alice.panel("Blueprints");
  const save = async (name: string): Promise<void> => {
    await panel.getByLabel("Name").fill(name);
    await alice.press("Save blueprint");
  };
  await server.run("fill -5 0 0 -1 0 0 wire");
  await alice.expectTooltip([-1, 0], "Wire");
  await alice.use("Copy", [-5, 0], [-4, 0]);
  await alice.press("Blueprints");
  await save("a");
  await alice.press("Export a");
  await expect(panel.getByLabel("Exported string")).toHaveValue(/^busbar1:/);

  await alice.use("Copy", [-5, 0], [-1, 0]);
  await save("b");
  await expect(panel).toContainText(/a.*2 blocks.*b.*5 blocks.*clipboard/);
  await save("A");
  await alice.answer("Cancel");
  await expect(panel).toContainText("2 blocks");
  await save("A");
  await alice.answer("Replace");
  await expect(panel).not.toContainText("2 blocks");
});

test("Escape takes back what was typed in the inspector, whose lists keep the keys", async ({
  alice,
  server,
}) => {
  const { keyboard } = alice.page;
  await server.run("setblock -2 0 0 lamp");
  const inspector = await alice.inspect([-2, 0]);
  await inspector.getByLabel("Priority").fill("7");
  await keyboard.press("Escape");
  await expect(inspector.getByLabel("Priority")).toHaveValue("0");

  const west = inspector.getByLabel("West");
  await west.focus();
  for (const mode of ["in", "out"]) {
    await keyboard.press("ArrowDown");
    await expect(inspector).toContainText(new RegExp(`set west from \\w+ to ${mode}`));
  }
  await server.run("set -2 0 0 west off");
  await expect(west).toHaveValue("off");
  await expect(west).toBeFocused();
  expect(await server.run("get -2 0 0 priority")).toBe(0);
});

test("over a link with 300 ms of delay, each line and each click counts once", async ({
  visit,
  server,
}) => {
  const relay = await Relay.to(Number(new URL(server.url).port));
  const alice = await visit(`http://127.0.0.1:${relay.port}/`);
  await alice.join("alice");
  relay.delayMs = 300;
  await alice.press("Events");
  await alice.page.keyboard.type("one\ntwo words\n\nthree\n", { delay: 40 });
  const lines = alice.panel("Events").getByText("alice: ");
  await expect(lines).toHaveText(["alice: one", "alice: two words", "alice: three"]);

  await alice.press("Lamp");
  const { x, y } = await alice.pixelOf([-3, 0]);
  await alice.page.mouse.dblclick(x, y);
  await alice.use("Generator", [-4, 0]);
  await alice.expectLit([-3, 0]);
  await expect(alice.notice).toBeEmpty();

  await alice.press("Triggers");
  await alice.page.getByLabel("Name").fill("lit");
  await alice.page.getByLabel("When").fill("-3 0 0 flow < 0");
  await alice.page.getByRole("button", { name: "Save trigger" }).dblclick();
  await expect(alice.panel("Triggers")).toContainText("fired 1 time");
  await expect(alice.page.getByRole("alert")).toHaveCount(0);
  relay.stop();
});

test.describe("for a builder", () => {
  test.use({ config: "guest_role = 'builder'" });

  test("an edit made while the server is down lands, however far the map has moved", async ({
    alice,
    server,
  }) => {
    await server.stop();
    await alice.use("Lamp", [0, 0]);
    await alice.goTo("5000 0 5000");
    await expect(alice.page.getByRole("alert")).toContainText("1 edit will be sent");
    await server.start();
    await expect(alice.page.getByRole("alert")).toBeHidden();
    await alice.goTo("0 0 0");
    await alice.expectDark([0, 0]);
  });
});

test("edits that wait are reported as lost if the server will not have the player back", async ({
  alice,
  server,
}) => {
  await server.stop();
  await alice.use("Lamp", [0, 0]);
  const tab = await alice.page.context().newCDPSession(alice.page);
  await tab.send("Debugger.enable");
  await tab.send("Debugger.pause");
  await server.start();
  await server.run("ban alice");
  await tab.send("Debugger.disable");
  await expect(alice.page.getByRole("alert")).toContainText("1 edit may have been lost");
});

test("an undo off the screen links to its place", async ({ alice }) => {
  await alice.use("Lamp", [2, 1]);
  await alice.goTo("300 0 0");
  await alice.press("Undo");
  await expect(alice.notice).toHaveText("Undid 1 block. Go to 2 0 1");
  await alice.notice.getByRole("link").click();
  await expect(alice.page).toHaveURL(/at=2,0,1/);
});

test("a route tells that it goes under or over, and its copy is whole after a reload", async ({
  alice,
  server,
}) => {
  await server.run("fill -4 0 -20 -4 0 20 stone", "fill -4 1 -20 -4 9 20 stone");
  await alice.expectTooltip([-4, 0], "Stone");
  await alice.press("Wire");
  await alice.startDrag([-6, 0], [-2, 0]);
  await expect(alice.tooltip).toContainText("It goes under, at height -1");
  await alice.page.mouse.up();
  await expect(alice.notice).toContainText("It goes under");

  await alice.use("Copy", [-6, 0], [-2, 0]);
  await expect(alice.notice).toHaveText("Copied 8 blocks, on 2 heights");
  await alice.page.reload();
  await alice.arrive();
  await alice.page.keyboard.press("Control+v");
  await alice.hover([3, 2]);
  await expect(alice.tooltip).toContainText("8 blocks");
  await alice.drag([3, 2]);
  await alice.expectTooltip([1, 2], "7 blocks");
  expect(await server.run("get 3 0 2 block")).toBe("stone");
});

test("a copy that was dragged over two heights is pasted at the first", async ({
  alice,
  server,
}) => {
  await server.run("setblock -3 0 0 generator", "setblock -3 1 0 lamp");
  await alice.expectTooltip([-3, 0], "Generator");
  await alice.press("Copy");
  await alice.startDrag([-3, 0], [-2, 0]);
  await alice.page.keyboard.press("e");
  await alice.page.mouse.up();
  await expect(alice.notice).toContainText("Copied 2 blocks");
  await alice.drag([2, 0]);
  await expect.poll(() => server.run("get 2 0 0 block")).toBe("generator");
});
