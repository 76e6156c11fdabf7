import { expect, type Locator, type Page } from "@playwright/test";

import { defaultZoom } from "../../src/view/camera";

/** x and z. The camera stays where it starts in an empty world, over 0 0 0. */
export type Spot = readonly [x: number, z: number];

/** Does on a page what a person would, with the mouse and the keys. */
export class Player {
  readonly map: Locator;
  readonly tooltip: Locator;
  readonly notice: Locator;

  constructor(readonly page: Page) {
    this.map = page.getByRole("application", { name: "Map" });
    this.tooltip = page.getByRole("tooltip");
    this.notice = page.getByRole("status");
  }

  async tryToJoin(name: string): Promise<void> {
    await this.page.getByLabel("Name").fill(name);
    await this.press("Join");
  }

  async join(name: string): Promise<void> {
    await this.tryToJoin(name);
    await this.arrive();
    await this.press("Close Help");
  }

  async arrive(): Promise<void> {
    await expect(this.map).toHaveAttribute("aria-busy", "false");
  }

  /** Answers the page's question. */
  async answer(choice: string): Promise<void> {
    await this.page.getByRole("alertdialog").getByRole("button", { name: choice }).click();
  }

  async goTo(place: string): Promise<void> {
    await this.page.getByLabel("Go to").fill(place);
    await this.page.keyboard.press("Enter");
  }

  /** It waits for the block, which the console may only just have placed. */
  async inspect(spot: Spot): Promise<Locator> {
    await this.expectTooltip(spot, /./);
    await this.drag(spot);
    return this.panel("Inspector");
  }

  async press(name: string): Promise<void> {
    await this.page.getByRole("button", { name, exact: true }).first().click();
  }

  panel(name: string): Locator {
    return this.page.getByRole("region", { name });
  }

  async pixelOf([x, z]: Spot): Promise<{ x: number; y: number }> {
    const box = await this.map.boundingBox();
    if (!box) throw new Error("the map is not shown");
    return {
      x: box.x + box.width / 2 + x * defaultZoom,
      y: box.y + box.height / 2 + z * defaultZoom,
    };
  }

  async hover(spot: Spot): Promise<void> {
    const { x, y } = await this.pixelOf(spot);
    await this.page.mouse.move(x, y);
  }

  async startDrag(from: Spot, to: Spot): Promise<void> {
    await this.hover(from);
    await this.page.mouse.down();
    await this.hover(to);
  }

  /** Uses the active tool. */
  async drag(from: Spot, to: Spot = from): Promise<void> {
    await this.startDrag(from, to);
    await this.page.mouse.up();
  }

  /** `item` is a tool, or a type of the palette. */
  async use(item: string, from: Spot, to?: Spot): Promise<void> {
    await this.press(item);
    await this.drag(from, to);
  }

  async expectTooltip(spot: Spot, text: string | RegExp): Promise<void> {
    await this.press("Inspect");
    await this.hover(spot);
    await expect(this.tooltip).toBeVisible();
    await expect(this.tooltip).toContainText(text);
  }

  /** From 0 to 1, of the map near a block's south-west corner, which a machine's glyph leaves free. */
  brightness([x, z]: Spot): Promise<number> {
    const offset = { x: (x - 0.34) * defaultZoom, y: (z + 0.25) * defaultZoom };
    return this.map.evaluate((canvas: HTMLCanvasElement, { x, y }) => {
      const pixel = canvas
        .getContext("2d")
        ?.getImageData(
          canvas.width / 2 + x * devicePixelRatio,
          canvas.height / 2 + y * devicePixelRatio,
          1,
          1,
        );
      return Math.max(...(pixel?.data.slice(0, 3) ?? [])) / 255;
    }, offset);
  }

  /** The share of the pixel columns between two spots that have something bright. */
  wireAlong([west, north]: Spot, [east, south]: Spot): Promise<number> {
    const area = {
      x: west * defaultZoom,
      y: (north - 0.4) * defaultZoom,
      width: (east - west) * defaultZoom,
      height: Math.round((south - north + 0.8) * defaultZoom),
    };
    return this.map.evaluate((canvas: HTMLCanvasElement, { x, y, width, height }) => {
      const image = canvas
        .getContext("2d")
        ?.getImageData(canvas.width / 2 + x, canvas.height / 2 + y, width, height);
      const columns = new Set<number>();
      image?.data.forEach((value, i) => {
        const isAlpha = i % 4 === 3;
        if (!isAlpha && value > 100) columns.add((i >> 2) % width);
      });
      return columns.size / width;
    }, area);
  }

  async expectLit(lamp: Spot): Promise<void> {
    await this.expectTooltip(lamp, "Efficiency 100%");
    await expect.poll(() => this.brightness(lamp)).toBeGreaterThan(0.9);
  }

  async expectDark(lamp: Spot): Promise<void> {
    await this.expectTooltip(lamp, /Starved.*Efficiency 0%/);
    await expect.poll(() => this.brightness(lamp)).toBeLessThan(0.3);
  }
}
