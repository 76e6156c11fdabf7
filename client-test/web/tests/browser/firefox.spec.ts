// The main jobs in Firefox. Playwright drives only a build of its own, so Puppeteer drives this one.
import { expect } from "@playwright/test";
import { type Browser, type KeyInput, launch, type Page } from "puppeteer-core";

import { defaultZoom } from "../../src/view/camera";
import { test as base } from "./fixtures";
import type { Spot } from "./player";
import { programOnPath } from "./programs";

const map = "[role=application]";

const test = base.extend<{ tab: Page }, { firefox: Browser }>({
  firefox: [
    async ({}, use) => {
      const executablePath = programOnPath("firefox-esr");
      const firefox = await launch({ browser: "firefox", executablePath, timeout: 100_000 });
      await use(firefox);
      await firefox.close();
    },
    { scope: "worker" },
  ],

  tab: async ({ firefox, server }, use) => {
    const problems: unknown[] = [];
    const tab = await firefox.newPage();
    tab.on("pageerror", (error) => problems.push(error));
    await tab.setViewport({ width: 1280, height: 720 });
    await tab.goto(server.url);
    await tab.locator("input").fill("alice");
    await tab.keyboard.press("Enter");
    await tab.waitForSelector(`${map}[aria-busy=false]`);
    await tab.keyboard.press("Escape");
    await use(tab);
    await tab.close();
    expect(problems).toEqual([]);
  },
});

async function expectText(tab: Page, selector: string, text: RegExp): Promise<void> {
  const read = (): Promise<string | undefined> =>
    tab.evaluate((each) => document.querySelector(each)?.textContent, selector);
  await expect.poll(async () => (await read()) ?? "").toMatch(text);
}

async function pixelOf(tab: Page, [x, z]: Spot): Promise<[x: number, y: number]> {
  const [left = 0, top = 0] = await tab.$eval(map, (canvas) => {
    const box = canvas.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  });
  return [left + x * defaultZoom, top + z * defaultZoom];
}

async function use(tab: Page, button: string, from: Spot, to = from): Promise<void> {
  await tab.locator(`button${button}`).click();
  await tab.mouse.move(...(await pixelOf(tab, from)));
  await tab.mouse.down();
  await tab.mouse.move(...(await pixelOf(tab, to)));
  await tab.mouse.up();
}

test("the mouse builds, charts, copies and removes", async ({ tab, server }) => {
  await use(tab, "[name=generator]", [-5, 0]);
  await use(tab, "[name=battery]", [-1, 0]);
  await use(tab, "[name=wire]", [-5, 0], [-1, 0]);
  await expect.poll(() => server.run("get -3 0 0 block")).toBe("wire");
  await use(tab, "::-p-text(Inspect)", [-3, 0]);
  await tab.waitForSelector("[aria-label*='Stores went from'] canvas");

  await use(tab, "::-p-text(Copy)", [-5, 0], [-1, 0]);
  await expectText(tab, "[role=status]", /Copied 5 blocks/);
  await tab.locator("[aria-label=Blueprints]").click();
  await tab.locator("[aria-label='Remove clipboard']").click({ count: 2 });
  await tab.locator("dialog .primary").click();
  await expect.poll(() => server.run("blueprint list")).toEqual([]);
});

test("the keys build, undo and chat, and Back returns", async ({ tab, server }) => {
  const { keyboard } = tab;
  const press = async (...keys: KeyInput[]): Promise<void> => {
    for (const key of keys) await keyboard.press(key);
  };
  await keyboard.type("bwire\n");
  await press(" ", "ArrowRight", "ArrowRight", " ");
  await expectText(tab, "#under-cursor", /Wire, at 2 0 0/);
  await keyboard.type("g90 0 0\n");
  await keyboard.down("Control");
  await press("z");
  await keyboard.up("Control");
  await expectText(tab, "[role=status]", /Undid 3 blocks. Go to 0 0 0/);
  await tab.evaluate(() => history.back());
  await expectText(tab, "#under-cursor", /Air, at 2 0 0/);

  await keyboard.type("thello\nagain\n");
  await expectText(tab, "[role=log]", /alice: hello.*alice: again/);
  await server.run("account set alice spectator");
  await tab.waitForSelector("button[name=wire]:disabled");
});

test("a pinch zooms, and builds nothing", async ({ tab }) => {
  await tab.locator("button[name=wire]").click();
  const left = await tab.touchscreen.touchStart(...(await pixelOf(tab, [-1, 0])));
  const right = await tab.touchscreen.touchStart(...(await pixelOf(tab, [1, 0])));
  await left.move(...(await pixelOf(tab, [-2, 0])));
  await right.move(...(await pixelOf(tab, [2, 0])));
  await left.end();
  await right.end();
  await expect.poll(() => tab.evaluate(() => location.hash)).toMatch(/zoom=6[34]/);
  await tab.locator("[aria-label=Undo]").click();
  await expectText(tab, "[role=status]", /nothing to undo/i);
});
