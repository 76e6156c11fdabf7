// Each screen at a desktop's and a phone's size. Its picture is left among the test's results.
import { expect, type Page } from "@playwright/test";
import axe from "axe-core";

import { phone, test } from "./fixtures";

test.use({ serverFlags: ["--demo"] });

async function seriousFindings(page: Page): Promise<string[]> {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    "axe.run({ resultTypes: ['violations'] })",
  );
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

/** Those that lie off the screen or under another, but for those that a list scrolls to. */
function unreachableControls(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const scope = document.querySelector("dialog") ?? document;
    const controls = [...scope.querySelectorAll<HTMLElement>("a, button, input, select")];
    const isUnreachable = (control: HTMLElement): boolean => {
      const { left, right, top, height } = control.getBoundingClientRect();
      if (control.closest(".types") || height === 0) return false;
      if (left < 0 || right > innerWidth) return true;
      const hit = document.elementFromPoint((left + right) / 2, top + height / 2);
      return !control.closest(".body") && !control.contains(hit);
    };
    return controls
      .filter(isUnreachable)
      .map(({ ariaLabel, textContent }) => ariaLabel ?? textContent);
  });
}

for (const [size, options] of Object.entries({ desktop: {}, phone })) {
  test(`on a ${size}, every control is in reach and axe finds nothing serious`, async ({
    visit,
    server,
  }, info) => {
    const alice = await visit(`${server.url}#at=14,0,9`, options);
    const { page } = alice;
    async function check(name: string): Promise<void> {
      await page.screenshot({ path: info.outputPath(`${name}.png`), scale: "css" });
      expect.soft(await unreachableControls(page), name).toEqual([]);
      expect.soft(await seriousFindings(page), name).toEqual([]);
    }
    async function checkPanel(name: string, ready: string): Promise<void> {
      await expect(alice.panel(name)).toContainText(ready);
      await check(name);
      await alice.press(`Close ${name}`);
    }

    await check("login");
    await alice.tryToJoin("a_player_with_a_long_name");
    await checkPanel("Help", "first circuit");
    await server.run("tick freeze", "tick step 1300", "tick unfreeze", "say Welcome");
    await alice.press("Furnace");
    await alice.press("Efficiency");
    await check("building");
    await alice.press("Blocks");
    await alice.inspect([0, 0]);
    await checkPanel("Inspector", "Contact full");
    await alice.press("Bottlenecks");
    await checkPanel("Bottlenecks", "Full contact");
    await alice.press("Events");
    await checkPanel("Events", "Welcome");
    await alice.press("Console");
    await page.keyboard.type("networks\n");
    await checkPanel("Console", "busiest");
    await alice.press("Triggers");
    await check("trigger");
    await alice.press("Start and stop");
    await checkPanel("Triggers", "Stop at");
    await alice.use("Copy", [-2, -1], [2, 0]);
    await alice.press("Blueprints");
    await alice.press("Remove clipboard");
    await check("question");
    await alice.answer("Cancel");
    await alice.press("Export clipboard");
    await expect(page.getByLabel("Exported string")).toBeVisible();
    await checkPanel("Blueprints", "clipboard");
  });
}
