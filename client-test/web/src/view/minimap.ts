import type { Game } from "../game";
import { element, type Widget } from "../ui/dom";
import { Camera } from "./camera";
import { colours, faded, fill, freshPen, outline } from "./pen";
import { Tiles } from "./tiles";

const width = 184;
const height = 128;
/** How many screens wide it is, unless that is more than any view holds. */
const reach = 2.5;
const maxBlocks = 768;

/** The surroundings at the present height. A click goes there. */
export function minimap(game: Game): Widget {
  const canvas = element("canvas.minimap", { role: "img", ariaLabel: "Minimap" });
  const lens = Object.assign(new Camera(), { width, height });
  const tiles = new Tiles(game.mirror);

  canvas.onpointerdown = ({ offsetX, offsetY }) =>
    game.goTo(lens.blockAt({ x: offsetX, y: offsetY }));

  function refresh(): void {
    const { camera } = game;
    // A small screen has no room for it.
    if (!canvas.offsetParent) return;
    lens.moveTo(camera);
    lens.zoom = width / Math.min((camera.width / camera.zoom) * reach, maxBlocks);
    const pen = freshPen(canvas, width, height);
    fill(pen, colours.unloaded, { x: 0, y: 0, width, height });
    if (!tiles.draw(pen, lens, { overlay: "blocks", y: camera.y, grain: 1 })) game.changed();
    faded(pen, 0.45, () => outline(pen, colours.text, lens.rectangleOf(camera.visible())));
  }

  return { root: canvas, refresh };
}
