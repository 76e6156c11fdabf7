import { expect, type Locator } from "@playwright/test";

import { test } from "./fixtures";

test("the inspector tells why a machine starves, and changes its settings", async ({
  alice,
  server,
}) => {
  await server.run(
    "setblock -4 0 0 reactor",
    "setblock -3 0 0 thin_wire",
    "setblock -2 0 0 crusher",
  );
  await alice.expectTooltip([-2, 0], /Starved.*Flow in 50 FE/);
  await alice.drag([-2, 0]);
  const inspector = alice.panel("Inspector");
  await expect(inspector).toContainText("Contact full");
  await expect(inspector).toContainText("Supply 8K FE/tDemand 120 FE/tFlow 50 FE/t");

  await inspector.getByLabel("Load").fill("0.25");
  await alice.page.keyboard.press("Enter");
  await expect(inspector).toContainText("Efficiency 100%");

  await inspector.getByLabel("Priority").fill("high");
  await alice.page.keyboard.press("Enter");
  await expect(alice.notice).toContainText("high");
  await expect(inspector.getByLabel("Priority")).toHaveValue("0");
});

test("a conduit's face is made one-way in the inspector", async ({ alice, server }) => {
  // Switches hold nothing, so no pool keeps the lamp lit.
  await server.run(
    "setblock -5 0 0 generator",
    "fill -4 0 0 -2 0 0 switch",
    "setblock -1 0 0 lamp",
  );
  await alice.expectLit([-1, 0]);
  await alice.drag([-2, 0]);
  const west = alice.panel("Inspector").getByLabel("West");
  await west.selectOption("in");
  await alice.expectTooltip([-2, 0], /1 block$/);
  await expect(west).toHaveValue("in");
  await alice.expectLit([-1, 0]);

  await west.selectOption("out");
  await alice.expectDark([-1, 0]);
  await alice.expectTooltip([-2, 0], "Satisfaction 0%");
});

test("an idle vent is not starved, and a converter that feeds itself says so", async ({
  alice,
  server,
}) => {
  await server.run("setblock -4 0 0 water_pipe", "setblock -3 0 0 vent");
  await server.run("setblock -4 0 3 wire", "setblock -3 0 3 transformer");
  await alice.expectTooltip([-3, 0], "In use 0%");
  await alice.drag([-3, 0]);
  const inspector = alice.panel("Inspector");
  await expect(inspector).toContainText("No surplus");
  await expect(inspector).not.toContainText("Starved");
  await alice.drag([-3, 3]);
  await expect(inspector).toContainText("Feeds itself");
});

test("the trigger editor offers a block's properties", async ({ alice, server }) => {
  await server.run("setblock 0 0 0 pole");
  await alice.expectTooltip([0, 0], "Pole");
  await alice.press("Triggers");
  await alice.drag([0, 0]);
  const triggers = alice.panel("Triggers");
  for (const name of ["links", "supply", "demand"])
    await expect(triggers.getByRole("button", { name })).toBeVisible();
  await alice.press("satisfaction");
  await alice.page.keyboard.type("< 1");
  await triggers.getByLabel("Name").fill("fuse");
  await triggers.getByLabel("Do").fill("unlink 0 0 0 5 0 0");
  await alice.press("Save trigger");
  await expect(triggers).toContainText("when 0 0 0 satisfaction < 1 do unlink");
});

test("a trigger is written, fires into the feed, and is changed", async ({ alice, server }) => {
  await server.run("setblock 0 0 0 battery stored=50", "setblock 2 0 0 lamp enabled=false");
  await alice.press("Triggers");
  const triggers = alice.panel("Triggers");
  await triggers.getByLabel("Name").fill("charged");
  await triggers.getByLabel("When").fill("0 0 0 sparkle > 1");
  await alice.press("Save trigger");
  await expect(triggers.getByRole("alert")).toContainText("sparkle");

  await triggers.getByLabel("When").clear();
  await alice.drag([0, 0]);
  await alice.page.keyboard.type("stored > 100");
  await expect(triggers.getByLabel("When")).toHaveValue("0 0 0 stored > 100");
  await triggers.getByLabel("Do").fill("set 2 0 0 enabled true");
  await alice.press("Save trigger");
  await expect(triggers).toContainText("fired 0 times");
  await server.run("insert 0 0 0 100");
  await expect(triggers).toContainText("fired 1 time");
  await expect.poll(() => server.run("get 2 0 0 enabled")).toBe(true);

  await alice.press("Edit charged");
  await triggers.getByLabel("For ticks").fill("ever");
  await alice.press("Replace trigger");
  await expect(triggers.getByRole("alert")).toContainText("ever");
  expect(await server.run("trigger list")).toMatchObject([{ name: "charged", fired: 1 }]);

  await triggers.getByLabel("For ticks").fill("40");
  await alice.press("Replace trigger");
  await expect(triggers).toContainText("for 40 do");
  expect(await server.run("trigger list")).toHaveLength(1);

  await alice.press("Events");
  await expect(alice.panel("Events")).toContainText("alice's trigger charged fired");
});

test("a blueprint's string goes from one player to another", async ({ alice, bob, server }) => {
  await server.run("fill -3 0 0 -1 0 0 wire");
  await alice.use("Copy", [-3, 0], [-1, 0]);
  await alice.press("Blueprints");
  await alice.press("Export clipboard");
  const exported = alice.page.getByLabel("Exported string");
  await expect(exported).not.toHaveValue("");

  await bob.press("Blueprints");
  await bob.page.getByLabel("Name").fill("gift");
  await bob.page.getByLabel("String").fill(await exported.inputValue());
  await bob.press("Save blueprint");
  await bob.use("Paste gift", [-2, 2]);
  await alice.expectTooltip([-3, 2], "3 blocks");
});

test("the top panel gets the keys, and the console is for admins", async ({ alice, server }) => {
  const { keyboard } = alice.page;
  await alice.press("Wire");
  await alice.press("Help");
  await alice.press("Console");
  await keyboard.type("setblock 1 0 0 lamp\n");
  await expect.poll(() => server.run("get 1 0 0 block")).toBe("lamp");
  await keyboard.type("frobnicate\n");
  await expect(alice.panel("Console").locator(".error")).toContainText("frobnicate");

  const place = alice.page.getByRole("button", { name: "Place", exact: true });
  await keyboard.press("Escape");
  await expect(alice.panel("Console")).toBeHidden();
  await expect(alice.panel("Help")).toContainText("first circuit");
  await keyboard.press("Escape");
  await expect(alice.panel("Help")).toBeHidden();
  await expect(place).toHaveAttribute("aria-pressed", "true");
  await keyboard.press("Escape");
  await expect(place).toHaveAttribute("aria-pressed", "false");
});

test("a change of role reaches the top bar, the tools and the console", async ({
  alice,
  server,
}) => {
  const button = (name: string): Locator => alice.page.getByRole("button", { name, exact: true });
  await alice.press("Wire");
  await alice.press("Console");
  await server.run("account set alice spectator");
  await expect(alice.page.getByRole("banner")).toContainText(/tick.*spectator/);
  await expect(alice.panel("Console")).toBeHidden();
  await expect(button("Console")).toBeHidden();
  await expect(button("Inspect")).toHaveAttribute("aria-pressed", "true");
  for (const name of ["Wire", "Break", "Undo"]) await expect(button(name)).toBeDisabled();
  await alice.page.keyboard.press("3");
  await expect(alice.notice).toHaveText("Spectators cannot build");

  await server.run("account set alice builder");
  await alice.use("Lamp", [0, 0]);
  await alice.expectDark([0, 0]);
});

test("one form starts a generator at one level and stops it at another", async ({
  alice,
  server,
}) => {
  await server.run("tick freeze", "setblock -4 0 0 generator enabled=false");
  await server.run("setblock -3 0 0 battery stored=21000", "setblock -2 0 0 furnace");
  await alice.expectTooltip([-2, 0], "Furnace");
  await alice.press("Triggers");
  await alice.press("Start and stop");
  const triggers = alice.panel("Triggers");
  await triggers.getByLabel("Name").fill("backup");
  await alice.drag([-3, 0]);
  await alice.press("fill");
  await triggers.getByLabel("Start at").fill("0.2");
  await triggers.getByLabel("Stop at").fill("0.9");
  await triggers.getByLabel("Machine to switch").fill("-4 0");
  await alice.press("Save trigger");
  await expect(triggers.getByRole("alert")).toContainText("X Y Z");
  expect(await server.run("trigger list")).toEqual([]);

  await triggers.getByLabel("Machine to switch").focus();
  await alice.drag([-4, 0]);
  await alice.press("Save trigger");
  await expect(triggers).toContainText("started 0 times");
  expect(await server.run("tick step 100", "get -4 0 0 enabled")).toBe(true);
  expect(await server.run("tick step 1200", "get -4 0 0 enabled")).toBe(false);

  await alice.press("Edit backup");
  await expect(triggers.getByLabel("Stop at")).toHaveValue("0.9");
  await alice.press("Remove backup");
  await alice.answer("Remove");
  await expect.poll(() => server.run("trigger list")).toEqual([]);
});

test("chat and the console open at their newest line, and the console's lines stand out", async ({
  visit,
  server,
}) => {
  const player = await visit();
  const { page } = player;
  await player.join("Server");
  await server.run(...Array.from({ length: 40 }, (_, i) => `say line ${i}`));
  await player.press("Events");
  await page.keyboard.type("line 40\n");
  const events = player.panel("Events");
  await expect(events.locator(".entry").last()).toContainText("Server: line 40");
  await expect(events.locator(".badge")).toHaveCount(40);

  await player.press("Console");
  await page.keyboard.type("help\nget 0 0 0 frob\n");
  await expect(player.panel("Console").locator(".error")).toBeInViewport();
  await player.press("Events");
  await expect(events.getByText("line 40")).toBeInViewport();
  await player.press("Console");
  await expect(player.panel("Console").locator(".error")).toBeInViewport();
});
