import { expect } from "@playwright/test";

import { phone, test as base } from "./fixtures";
import type { Player, Spot } from "./player";

interface Hands {
  readonly player: Player;
  readonly tap: (name: string) => Promise<void>;
  /** Each step has a spot for each finger that is down. They are lifted one by one at the end. */
  readonly touch: (...steps: Spot[][]) => Promise<void>;
}

const test = base.extend<{ hands: Hands }>({
  hands: async ({ visit, server }, use) => {
    const player = await visit(server.url, phone);
    await player.join("alice");
    const screen = await player.page.context().newCDPSession(player.page);
    const tap = (name: string): Promise<void> =>
      player.page.getByRole("button", { name, exact: true }).tap();
    async function touch(...steps: Spot[][]): Promise<void> {
      let touchPoints: { x: number; y: number; id: number }[] = [];
      for (const spots of steps) {
        const type = spots.length > touchPoints.length ? "touchStart" : "touchMove";
        const pixels = await Promise.all(spots.map((spot) => player.pixelOf(spot)));
        touchPoints = pixels.map((pixel, id) => ({ ...pixel, id }));
        await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
      }
      for (const point of touchPoints)
        await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [point] });
    }
    await use({ player, tap, touch });
  },
});

test("a finger builds a circuit, inspects it and pans", async ({
  hands: { player, tap, touch },
}) => {
  await tap("Generator");
  await touch([[-3, -2]]);
  await tap("Lamp");
  await touch([[3, -2]]);
  await tap("Wire");
  await touch([[-3, -2]], [[0, -2]], [[3, -2]]);
  await expect.poll(() => player.brightness([3, -2])).toBeGreaterThan(0.9);
  await tap("Inspect");
  await touch([[0, -2]]);
  await expect(player.panel("Inspector")).toContainText(/Demand 5 FE.*5 blocks/);
  await tap("Close Inspector");
  await touch([[3, 2]], [[1, 2]], [[-2, 2]]);
  await expect(player.page).toHaveURL(/at=5,0,0/);
});

test("two fingers zoom and pan, and never build or break", async ({ hands, server }) => {
  const { player, tap, touch } = hands;
  await server.run("fill -1 0 -1 1 0 1 stone");
  await tap("Break");
  // prettier-ignore
  await touch([[-1, 0]], [[-1, 0], [1, 0]], [[-1.5, 0], [1.5, 0]], [[-2, 0], [2, 0]]);
  await expect(player.page).toHaveURL(/at=0,0,0&zoom=6[34]/);
  await tap("Wire");
  // prettier-ignore
  await touch([[-3, 0]], [[-3, 1]], [[-3, 1], [3, 1]], [[-3, 3], [3, 3]], [[-3, 5], [3, 5]]);
  await expect(player.page).toHaveURL(/at=0,0,-2&zoom=6[34]/);
  await tap("Undo");
  await expect(player.notice).toContainText(/nothing to undo/i);
});
