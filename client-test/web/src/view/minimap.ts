import type { Box, Mirror } from "busbar";

import type { Game } from "../game";
import { element, type Widget } from "../ui/dom";
import { add, formatPoint } from "../world/geometry";
import { Camera } from "./camera";
import { looksOf } from "./glyphs";
import { colours, faded, fill, freshPen, outline, type Pen } from "./pen";

const width = 184;
const height = 128;
/** How many screens wide it is. */
const reach = 2.5;

interface Tile {
  readonly revision: number;
  readonly picture: HTMLCanvasElement;
}

/** One pixel for each block. */
function pictureOf(mirror: Mirror, area: Box): HTMLCanvasElement {
  const picture = element("canvas", { width: 16, height: 16 });
  const pen = picture.getContext("2d");
  for (const { at, type } of mirror.cellsIn(area)) {
    const pixel = { x: at.x & 15, y: at.z & 15, width: 1, height: 1 };
    if (pen) fill(pen, looksOf(mirror.content, type).colour, pixel);
  }
  return picture;
}

/** The surroundings at the present height. A click goes there. */
export function minimap(game: Game): Widget {
  const canvas = element("canvas.minimap", { role: "img", ariaLabel: "Minimap" });
  const lens = Object.assign(new Camera(), { width, height });
  let tiles = new Map<string, Tile>();

  canvas.onpointerdown = ({ offsetX, offsetY }) =>
    game.goTo(lens.blockAt({ x: offsetX, y: offsetY }));

  function draw(pen: Pen): void {
    const { camera, mirror } = game;
    fill(pen, colours.unloaded, { x: 0, y: 0, width, height });
    pen.imageSmoothingEnabled = lens.zoom < 1;
    const { low, high } = lens.visible();
    const shown = new Map<string, Tile>();
    for (let x = low.x >> 4; x <= high.x >> 4; x++) {
      for (let z = low.z >> 4; z <= high.z >> 4; z++) {
        const revision = mirror.revisionOf({ x, z });
        if (revision === undefined) continue;
        const corner = { x: x * 16, y: camera.y, z: z * 16 };
        const box = { low: corner, high: add(corner, { x: 15, y: 0, z: 15 }) };
        const known = tiles.get(formatPoint(corner));
        const tile =
          known?.revision === revision ? known : { revision, picture: pictureOf(mirror, box) };
        shown.set(formatPoint(corner), tile);
        const area = lens.rectangleOf(box);
        pen.drawImage(tile.picture, area.x, area.y, area.width, area.height);
      }
    }
    tiles = shown;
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
