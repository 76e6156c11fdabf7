// The page shows what is true, and helps to find what is wrong.
import { expect } from "@playwright/test";

import { test } from "./fixtures";

test("a battery's chart has its real past, and none from before a restart", async ({
  alice,
  server,
}) => {
  await server.run("tick freeze", "tick step 100", "setblock -4 0 0 reactor");
  await server.run("setblock -3 0 0 wire", "setblock -2 0 0 battery", "tick step 600");
  const inspector = await alice.inspect([-3, 0]);
  const [rates, levels] = [inspector.getByRole("img").first(), inspector.getByRole("img").last()];
  await expect(levels).toHaveAccessibleName(
    /Stores went from [12]\d(\.\d)?K FE to 100K FE in 2\d s/,
  );
  await expect(inspector).toContainText("Stores 100K / 100K FE");

  await server.stop();
  await server.start();
  await server.run("tick freeze", "tick step 100");
  await expect(rates).toHaveAccessibleName(/Supply went from 8K FE\/t to 8K FE\/t in 1?\d s/);
  await expect(levels).toHaveAccessibleName(/Stores went from 100K FE to 100K FE/);
});

test("a wire that is too thin shows what is offered and asked, in readable amounts", async ({
  alice,
  server,
}) => {
  await server.run("setblock -4 0 0 reactor", "setblock -3 0 0 wire", "setblock -2 0 0 quarry");
  await alice.expectTooltip([-3, 0], /Supply 8,000 FE\/t.*Demand 2,000 FE\/t/);
  await expect(await alice.inspect([-2, 0])).toContainText("is full, at 500 FE/t of energy");
});

test("bottlenecks are listed worst first, and each leads to its place", async ({
  alice,
  server,
}) => {
  await server.run("setblock 0 0 0 generator", "setblock 1 0 0 crusher");
  await server.run(
    "setblock 30 4 -20 reactor",
    "setblock 31 4 -20 wire",
    "setblock 32 4 -20 quarry",
  );
  await alice.press("Bottlenecks");
  const panel = alice.panel("Bottlenecks");
  await expect(panel.getByRole("listitem")).toHaveText([
    /Full contact31 4 -201,500 FE\/tThe quarry needs/,
    /Shortage1 0 020 FE\/t/,
  ]);
  await panel.getByRole("link", { name: "31 4 -20" }).click();
  await alice.expectTooltip([1, 0], "Quarry");
  await server.run("setblock 31 4 -20 busbar");
  await expect(panel.getByRole("listitem")).toHaveCount(1);
});

test("from afar an overlay has its plain colours, and follows the world", async ({
  alice,
  server,
}) => {
  await server.run("fill -40 0 -40 40 0 40 lamp");
  await alice.page.goto(`${server.url}#at=0,0,0&zoom=8`);
  await alice.press("Efficiency");
  const shareOf = (colour: number[]): Promise<number> =>
    alice.map.evaluate((canvas: HTMLCanvasElement, [red, green, blue]) => {
      const { data = [] } = canvas.getContext("2d")?.getImageData(400, 200, 240, 240) ?? {};
      let count = 0;
      for (let i = 0; i < data.length; i += 4)
        count += Number(data[i] === red && data[i + 1] === green && data[i + 2] === blue);
      return count / 240 ** 2;
    }, colour);
  await expect.poll(() => shareOf([255, 107, 107])).toBeGreaterThan(0.5);
  await server.run("fill -40 1 -40 40 1 40 generator");
  await expect.poll(() => shareOf([95, 214, 164])).toBeGreaterThan(0.5);
});

test("a place's history has all its entries with their settings, also once it is air", async ({
  alice,
  server,
}) => {
  await server.run("setblock -2 0 0 lamp");
  await server.run(...Array.from({ length: 55 }, (_, i) => `set -2 0 0 priority ${i + 1}`));
  const inspector = await alice.inspect([-2, 0]);
  const entries = inspector.locator(".changes .row");
  await expect(entries).toHaveCount(50);
  await expect(entries.first()).toContainText("The console set priority from 54 to 55");

  await alice.drag([-5, 0]);
  await expect(inspector).toBeHidden();
  await alice.use("Break", [-2, 0]);
  await alice.use("Inspect", [-2, 0]);
  await expect(inspector).toContainText(/Air-2 0 0.*alice broke lamp/);
});

test("a steam plant that stands says how to start it, as does the undo that emptied it", async ({
  alice,
  server,
}) => {
  await server.run(
    "setblock -5 0 0 water_pump",
    "setblock -4 0 0 boiler",
    "setblock -3 0 0 turbine",
  );
  await server.run("setblock -5 0 1 wire", "setblock -3 0 1 wire", "fill -5 0 2 -3 0 2 wire");
  await alice.expectTooltip([-5, 0], "Click it for the cause and the cure");
  await expect(await alice.inspect([-5, 0])).toContainText("cannot start by itself");

  await server.run("insert -4 0 2 500");
  await alice.expectTooltip([-4, 0], /Tank 50 \/ 50 mB/);
  await alice.use("Break", [-5, 0], [-3, 2]);
  await alice.press("Undo");
  await expect(alice.notice).toContainText("empty, so they may need starting");
});
