// Most blocks on the screen look alike, so each look is drawn once and then copied.
import { sides } from "../world/geometry";
import type { Rectangle } from "./camera";
import { freshPen, type Pen } from "./pen";
import { drawSprite, type Sprite } from "./sprites";

const maxStamps = 1024;
/** How many levels of light or fill are told apart. */
const shades = 24;
/** Room for a glow, in blocks. */
const margin = 0.125;

const stamps = new Map<string, HTMLCanvasElement>();

/** Full is a look of its own, so it rounds down. */
function shade(fraction: number): number {
  return Math.floor(fraction * shades) / shades;
}

function keyOf({ type, block, colour, activity, fill, arms }: Sprite, zoom: number): string {
  const state = block && [block.facing, block.disabled, sides.map((side) => block[side])];
  return [
    zoom,
    type.name,
    type.kind,
    state,
    colour,
    shade(activity),
    activity > 0,
    shade(fill),
    arms,
  ].join();
}

export function stampSprite(pen: Pen, sprite: Sprite, area: Rectangle, zoom: number): void {
  if (area.width > zoom || area.height > zoom) {
    drawSprite(pen, sprite, area, zoom);
    return;
  }
  const rim = Math.ceil(zoom * margin);
  const side = zoom + 2 * rim;
  const key = keyOf(sprite, zoom);
  let stamp = stamps.get(key);
  if (!stamp) {
    if (stamps.size >= maxStamps) stamps.clear();
    stamp = document.createElement("canvas");
    drawSprite(freshPen(stamp, side, side), sprite, { ...area, x: rim, y: rim }, zoom);
    stamps.set(key, stamp);
  }
  pen.drawImage(stamp, area.x - rim, area.y - rim, side, side);
}
