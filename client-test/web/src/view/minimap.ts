import type { Game } from "../game";
import { element, type Widget } from "../ui/dom";
import { Camera } from "./camera";
import { looksOf } from "./glyphs";
import { colours, faded, fill, freshPen, outline, type Pen } from "./pen";

const width = 184;
const height = 128;
/** How many screens wide it is. */
const reach = 2.5;

/** The surroundings at the present height. A click goes there. */
export function minimap(game: Game): Widget {
  const canvas = element("canvas.minimap", { role: "img", ariaLabel: "Minimap" });
  const lens = Object.assign(new Camera(), { width, height });
  let drawn = "";

  canvas.onpointerdown = ({ offsetX, offsetY }) =>
    game.goTo(lens.blockAt({ x: offsetX, y: offsetY }));

  function draw(pen: Pen): void {
    const { camera, mirror } = game;
    fill(pen, colours.unloaded, { x: 0, y: 0, width, height });
    const side = Math.max(lens.zoom, 1);
    for (const { at, type } of mirror.cellsIn(lens.visible(), camera.y)) {
      const { colour } = looksOf(mirror.content, type);
      fill(pen, colour, { ...lens.toScreen(at), width: side, height: side });
    }
    faded(pen, 0.45, () => outline(pen, colours.text, lens.rectangleOf(camera.visible())));
  }

  function refresh(): void {
    const { camera, mirror } = game;
    const state = JSON.stringify([camera, mirror.revision]);
    if (state === drawn) return;
    drawn = state;
    lens.moveTo(camera);
    lens.zoom = (camera.zoom * width) / camera.width / reach;
    draw(freshPen(canvas, width, height));
  }

  return { root: canvas, refresh };
}
