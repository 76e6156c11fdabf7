import type { Game } from "../game";
import { element, type Widget } from "../ui/dom";
import type { Mirror } from "../world/mirror";
import type { Layer } from "../world/section";
import { Camera } from "./camera";
import { looksOf } from "./glyphs";
import { colours, faded, fill, freshPen, outline, type Pen } from "./pen";

const width = 184;
const height = 128;
/** How many screens wide it is. */
const reach = 2.5;

/** A layer is replaced when it changes, so its picture never goes stale. */
const tiles = new WeakMap<Layer, HTMLCanvasElement>();

/** One pixel for each block. */
function tileOf(mirror: Mirror, layer: Layer): HTMLCanvasElement {
  let tile = tiles.get(layer);
  if (!tile) {
    tile = element("canvas", { width: 16, height: 16 });
    const pen = tile.getContext("2d");
    for (const at of layer.points) {
      const type = mirror.content.types[mirror.blockAt(at)?.type ?? 0];
      const pixel = { x: at.x & 15, y: at.z & 15, width: 1, height: 1 };
      if (pen && type) fill(pen, looksOf(mirror.content, type).colour, pixel);
    }
    tiles.set(layer, tile);
  }
  return tile;
}

/** The surroundings at the present height. A click goes there. */
export function minimap(game: Game): Widget {
  const canvas = element("canvas.minimap", { role: "img", ariaLabel: "Minimap" });
  const lens = Object.assign(new Camera(), { width, height });

  canvas.onpointerdown = ({ offsetX, offsetY }) =>
    game.goTo(lens.blockAt({ x: offsetX, y: offsetY }));

  function draw(pen: Pen): void {
    const { camera, mirror } = game;
    fill(pen, colours.unloaded, { x: 0, y: 0, width, height });
    pen.imageSmoothingEnabled = lens.zoom < 1;
    for (const layer of mirror.layersIn(lens.visible(), camera.y)) {
      const area = lens.rectangleOf(layer.box);
      pen.drawImage(tileOf(mirror, layer), area.x, area.y, area.width, area.height);
    }
    faded(pen, 0.45, () => outline(pen, colours.text, lens.rectangleOf(camera.visible())));
  }

  function refresh(): void {
    const { camera } = game;
    lens.moveTo(camera);
    lens.zoom = (camera.zoom * width) / camera.width / reach;
    draw(freshPen(canvas, width, height));
  }

  return { root: canvas, refresh };
}
