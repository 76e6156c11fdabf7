// Draws long links, as wires that hang between their ends.
import type { Point } from "busbar";

import type { Game } from "../game";
import { boxBetween, clamp, grown, overlap } from "../world/geometry";
import { linkWorks } from "../world/poles";
import type { Camera, Pixel } from "./camera";
import { looksOf } from "./glyphs";
import { tintOf } from "./overlays";
import { colours, faded, type Pen } from "./pen";

/** In blocks. */
const maxSag = 1.5;
/** How far north of a block's middle a wire is tied, in blocks. */
const knotHeight = 0.3;

export interface Wire {
  readonly colour: string;
  /** From 0, grey, to 1, fully lit. */
  readonly activity: number;
  readonly isDashed?: boolean;
}

export const deadWire: Wire = { colour: colours.muted, activity: 1, isDashed: true };

export function hangWire(pen: Pen, wire: Wire, from: Pixel, to: Pixel, zoom: number): void {
  const sag = Math.min(Math.hypot(to.x - from.x, to.y - from.y) * 0.07, maxSag * zoom);
  const width = clamp(zoom / 14, 1, 4);
  const stroke = (colour: string, lineWidth: number): void => {
    Object.assign(pen, { strokeStyle: colour, lineWidth }).stroke();
  };
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  // It also swings a little to the east, or one that runs north would look taut.
  pen.quadraticCurveTo((from.x + to.x + sag) / 2, (from.y + to.y) / 2 + 2 * sag, to.x, to.y);
  pen.setLineDash(wire.isDashed ? [2 * width, 3 * width] : []);
  faded(pen, 0.6, () => stroke(colours.ground, width + 2));
  stroke(colours.idle, width);
  faded(pen, 0.15 + 0.85 * wire.activity, () => stroke(wire.colour, width));
  pen.setLineDash([]);
}

/** It is faint where neither end is at the camera's height. */
export function drawWire(pen: Pen, camera: Camera, wire: Wire, a: Point, b: Point): void {
  const knotOf = ({ x, y, z }: Point): Pixel =>
    camera.toScreen({ x: x + 0.5, y, z: z + 0.5 - knotHeight });
  faded(pen, a.y === camera.y || b.y === camera.y ? 1 : 0.3, () =>
    hangWire(pen, wire, knotOf(a), knotOf(b), camera.zoom),
  );
}

/** Those that cross the screen at or beside the camera's height, wherever their ends are. */
export function drawWires(pen: Pen, { camera, mirror, overlay }: Game): void {
  const sight = grown(camera.visible(), 1);
  const tick = mirror.estimatedTick;
  for (const [a, b] of mirror.links()) {
    if (!overlap(sight, boxBetween(a, b))) continue;
    // A link between two networks carries nothing while either is idle.
    const [dimmer] = [a, b]
      .flatMap((end) => mirror.cellAt(end) ?? [])
      .map((cell) => tintOf(overlay, cell, looksOf(mirror.content, cell.type).colour, tick))
      .sort((one, other) => one.activity - other.activity);
    if (dimmer) drawWire(pen, camera, linkWorks(mirror, a, b) ? dimmer : deadWire, a, b);
  }
}
