import { expect } from "@playwright/test";

import { test } from "./fixtures";

test("an address shows a friend a place in another world, and holds no token", async ({
  visit,
  server,
}) => {
  const { token } = (await server.run("token create alice")) as { token: string };
  await server.run("world create mars", "world use mars", "setblock 700 5 -90 quarry");
  const alice = await visit();
  await expect(alice.page.getByLabel("World").getByRole("option")).toHaveText(["mars", "world"]);
  await alice.page.getByLabel("World").selectOption("mars");
  await alice.page.getByLabel("Token").fill(token);
  await alice.join("alice");
  await alice.goTo("700 5 -90");
  await expect(alice.page).toHaveURL(`${server.url}#world=mars&at=700,5,-90&zoom=32`);

  const bob = await visit(alice.page.url());
  await bob.join("bob");
  await bob.expectTooltip([0, 0], "Quarry");
});

test("Back and Forward go through places and worlds", async ({ alice, server }) => {
  const { page } = alice;
  await server.run("setblock 0 0 0 lamp", "setblock 90 0 0 battery");
  await server.run("world create mars", "world use mars", "setblock 0 0 0 stone");
  await alice.goTo("90 0 0");
  await alice.expectTooltip([0, 0], "Battery");
  await page.getByLabel("World").focus();
  await page.getByLabel("World").selectOption("mars");
  await expect(page).toHaveTitle("mars · Busbar");

  await page.goBack();
  await expect(page).toHaveTitle("world · Busbar");
  await alice.expectTooltip([0, 0], "Battery");
  await page.goBack();
  await alice.expectTooltip([0, 0], "Lamp");
  await page.goForward();
  await page.reload();
  await alice.expectTooltip([0, 0], "Battery");

  await page.goto(`${server.url}#world=venus`);
  await expect(alice.notice).toContainText("venus");
  await expect(page).toHaveURL(/world=world&at=90,0,0/);
});
