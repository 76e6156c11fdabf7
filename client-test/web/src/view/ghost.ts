// Draws what the active tool would do.
import { create } from "@bufbuild/protobuf";
import type { Box, Point } from "busbar";
import { type Block, BlockSchema, type Preview } from "busbar/protocol";

import type { Game } from "../game";
import { isRoute } from "../tools/heights";
import { piecesOf } from "../tools/pieces";
import type { Plan } from "../tools/plan";
import { Kind } from "../world/content";
import {
  beside,
  type FaceName,
  faceNames,
  faces,
  formatPoint,
  origin,
  pointsIn,
  same,
  sideAfter,
} from "../world/geometry";
import type { Rectangle } from "./camera";
import { drawCoverage, drawCoveredGround } from "./coverage";
import { looksOf } from "./glyphs";
import { colours, faded, fill, outline, type Pen } from "./pen";
import { coloured } from "./sprites";
import { stampSprite } from "./stamps";
import { drawWire } from "./wires";

const plannedWire = { colour: colours.accent, activity: 1 };

function drawBlock(
  pen: Pen,
  { camera, mirror }: Game,
  block: Block,
  box: Box,
  arms: FaceName[],
): void {
  const type = mirror.content.types[block.type];
  if (!type) return;
  const looks = looksOf(mirror.content, type);
  const sprite = { type, looks, block, colour: looks.colour, activity: coloured, fill: 0, arms };
  stampSprite(pen, sprite, camera.rectangleOf(box), camera.zoom);
}

function drawPreview(pen: Pen, game: Game, plan: Plan, preview: Preview): void {
  const { mirror, camera } = game;
  const pieces = piecesOf(mirror.content, preview);
  const planned = new Set(pieces.flatMap(({ box }) => [...pointsIn(box)].map(formatPoint)));
  // A route that goes under or over must not look as if it had a gap.
  const offHeight = isRoute(plan) ? 0.4 : 0.15;
  for (const { box, block } of pieces) {
    const isConduit = mirror.content.types[block.type]?.kind === Kind.CONDUIT;
    const arms = isConduit
      ? faceNames.filter((face) => planned.has(formatPoint(beside(box.low, face))))
      : [];
    const isHere = box.low.y <= camera.y && camera.y <= box.high.y;
    faded(pen, isHere ? 0.65 : offHeight, () => drawBlock(pen, game, block, box, arms));
  }
  for (const { a = origin, b = origin } of preview.links) drawWire(pen, camera, plannedWire, a, b);
}

/** The wire that would be made or cut, and a frame around the pole at its other end. */
function drawLink(pen: Pen, { camera }: Game, { wire, edit }: Plan, isRefused: boolean): void {
  if (!wire) return;
  const colour = isRefused || edit?.edit?.case === "unlink" ? colours.bad : colours.accent;
  drawWire(pen, camera, { colour, activity: 1, isDashed: isRefused }, ...wire);
  for (const at of wire) outline(pen, colour, camera.rectangleOf({ low: at, high: at }));
}

/** The area of the pole that is held, or else of the one under the pointer. */
function drawPoleAreas(pen: Pen, game: Game, { box, edit }: Plan): void {
  const { hand, mirror, selected } = game;
  const at = box.low;
  if (hand.type && edit?.edit?.case === "place") {
    drawCoveredGround(pen, game, hand.type);
    if (same(at, box.high)) drawCoverage(pen, game, { at, type: hand.type });
    return;
  }
  // The scene has drawn the area of the one that is selected.
  const hovered = same(at, box.high) && !(selected && same(at, selected)) && mirror.cellAt(at);
  if (hovered) drawCoverage(pen, game, hovered);
}

function drawCross(pen: Pen, { camera }: Game, at: Point): void {
  const { x, y, width, height } = camera.rectangleOf({ low: at, high: at });
  pen.beginPath();
  pen.moveTo(x, y);
  pen.lineTo(x + width, y + height);
  pen.moveTo(x + width, y);
  pen.lineTo(x, y + height);
  pen.strokeStyle = colours.bad;
  pen.lineWidth = 3;
  pen.stroke();
}

function edgeOf({ x, y, width, height }: Rectangle, side: FaceName): Rectangle {
  const { step } = faces[side];
  return step.x === 0
    ? { x, y: y + (step.z > 0 ? height : 0) - 3, width, height: 6 }
    : { x: x + (step.x > 0 ? width : 0) - 3, y, width: 6, height };
}

export function drawGhost(pen: Pen, game: Game, plan: Plan, preview: Preview | undefined): void {
  const { tool, type, quarterTurns } = game.hand;
  const area = game.camera.rectangleOf(plan.box);
  drawPoleAreas(pen, game, plan);
  if (tool === "inspect") {
    faded(pen, 0.35, () => outline(pen, colours.text, area));
    return;
  }
  const refusal = preview?.result?.error;
  const colour = refusal || tool === "break" ? colours.bad : colours.accent;
  faded(pen, tool === "break" ? 0.25 : 0.08, () => fill(pen, colour, area));
  const { edit } = plan.edit ?? {};
  if (type && edit?.case === "place" && !edit.value.area) {
    // One block or machine needs no answer to be drawn, so it keeps up with the pointer.
    const block = create(BlockSchema, {
      type: game.mirror.content.types.findIndex(({ name }) => name === type.name),
      facing: faces[sideAfter(quarterTurns)].id,
    });
    faded(pen, 0.65, () => drawBlock(pen, game, block, plan.box, []));
  } else if (preview && !plan.wire) {
    drawPreview(pen, game, plan, preview);
  }
  drawLink(pen, game, plan, refusal !== undefined);
  outline(pen, colour, area, [6, 4]);
  if (plan.side) fill(pen, colours.accent, edgeOf(area, plan.side));
  if (refusal?.position) drawCross(pen, game, refusal.position);
}
