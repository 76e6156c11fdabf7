// Draws the areas that poles cover.
import type { BlockType } from "busbar/protocol";

import type { Game } from "../game";
import { bodyOf, cellsAtHeight } from "../world/cells";
import { formatPoint, overlap } from "../world/geometry";
import { areaOf, canServe, covers, type Pole, polesCovering } from "../world/poles";
import { looksOf } from "./glyphs";
import { colours, faded, fill, outline, type Pen } from "./pen";

/** The area of one pole, with a frame around each machine that it would serve. */
export function drawCoverage(pen: Pen, { camera, mirror }: Game, pole: Pole): void {
  const area = areaOf(pole);
  if (pole.type.covers === 0 || !overlap(area, camera.visible())) return;
  const { colour } = looksOf(mirror.content, pole.type);
  faded(pen, 0.12, () => fill(pen, colour, camera.rectangleOf(area)));
  faded(pen, 0.5, () => outline(pen, colour, camera.rectangleOf(area)));
  const served = cellsAtHeight(mirror, area, camera.y).filter((cell) => covers(pole, cell));
  const bodies = new Map(served.map(bodyOf).map((body) => [formatPoint(body.low), body]));
  for (const body of bodies.values()) outline(pen, colours.text, camera.rectangleOf(body));
}

/** Where a held machine would be served, or where a held pole is not needed. */
export function drawCoveredGround(pen: Pen, { camera, mirror }: Game, held: BlockType): void {
  const matters = ({ type }: Pole): boolean =>
    held.covers > 0 ? type.ports[0]?.resource === held.ports[0]?.resource : canServe(type, held);
  // As one path, so that areas which overlap are no brighter than the rest.
  pen.beginPath();
  for (const pole of polesCovering(mirror, camera.visible()).filter(matters)) {
    const { x, y, width, height } = camera.rectangleOf(areaOf(pole));
    pen.rect(x, y, width, height);
  }
  pen.fillStyle = colours.accent;
  faded(pen, 0.08, () => pen.fill());
}
