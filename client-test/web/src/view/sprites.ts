// Draws one block or machine. Lengths here are in blocks, from the middle of it.
import { type Block, type BlockType, type Content, FaceMode } from "busbar/protocol";

import { isMachine, isPole, Kind } from "../world/content";
import { type FaceName, faces, sides } from "../world/geometry";
import type { Rectangle } from "./camera";
import { type Looks, looksOf } from "./glyphs";
import { colours, faded, fill, fontFamily, freshPen, middleOf, type Pen } from "./pen";

export interface Sprite {
  readonly type: BlockType;
  readonly looks: Looks;
  readonly block?: Block;
  readonly colour: string;
  /** From 0, dark, to 1, fully lit. */
  readonly activity: number;
  /** Of a tank or a storage. */
  readonly fill: number;
  /** Where a conduit has links or contacts. */
  readonly arms: readonly FaceName[];
}

/** An activity at which a block has its colour, and no glow. */
export const coloured = 0.99;

function plate(pen: Pen, width: number, height: number, radius: number): void {
  pen.beginPath();
  pen.roundRect(-width / 2, -height / 2, width, height, radius);
}

function paint(pen: Pen, colour: string, opacity = 1): void {
  pen.fillStyle = colour;
  faded(pen, opacity, () => pen.fill());
}

function trace(pen: Pen, colour: string, width: number, opacity = 1): void {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  faded(pen, opacity, () => pen.stroke());
}

function triangle(pen: Pen, x: number, tip: number, base: number, halfWidth: number): void {
  pen.beginPath();
  pen.moveTo(x, tip);
  pen.lineTo(x + halfWidth, base);
  pen.lineTo(x - halfWidth, base);
  pen.closePath();
}

function drawTank(pen: Pen, { colour, fill: level }: Sprite): void {
  plate(pen, 0.86, 0.86, 0.2);
  paint(pen, colours.casing);
  trace(pen, colour, 0.05, 0.8);
  pen.beginPath();
  pen.roundRect(-0.33, 0.33 - 0.66 * level, 0.66, 0.66 * level, 0.11);
  paint(pen, colour, 0.65);
  // A scale, by which an empty one is still known as a tank.
  pen.beginPath();
  for (const y of [-0.17, 0, 0.17]) pen.rect(-0.3, y - 0.02, y === 0 ? 0.26 : 0.16, 0.04);
  paint(pen, colour);
}

function drawSwitch(pen: Pen, { block, colour }: Sprite): void {
  plate(pen, 0.72, 0.72, 0.36);
  paint(pen, colours.casing);
  trace(pen, colour, 0.05);
  pen.beginPath();
  pen.moveTo(-0.2, 0.06);
  pen.lineTo(0.17, block?.disabled ? -0.17 : 0.06);
  pen.moveTo(0.19, 0.06);
  pen.lineTo(0.2, 0.06);
  pen.lineCap = "round";
  trace(pen, colours.text, 0.08);
}

/** A conduit's shape is round, which tells a pole from a machine at a glance. */
function drawPole(pen: Pen, { looks, colour, activity }: Sprite): void {
  plate(pen, 0.92, 0.92, 0.46);
  paint(pen, colours.casing);
  paint(pen, colour, 0.14 * activity);
  trace(pen, activity > 0 ? colour : colours.idle, 0.045);
  drawGlyph(pen, looks, activity > 0 ? colour : colours.muted, 0.64);
}

function drawConduit(pen: Pen, sprite: Sprite): void {
  const { arms, colour, activity, looks } = sprite;
  const flat = sides.filter((side) => arms.includes(side));
  const thickness = looks.isSwitch ? 0.2 : looks.thickness;
  const body = (width: number): void => {
    const joint = flat.length === 2 ? width : width + 0.12;
    plate(pen, joint, joint, joint / 2);
    for (const side of flat) {
      const { x, z } = faces[side].step;
      const [across, down] = x === 0 ? [width, 0.5] : [0.5, width];
      pen.rect(x / 4 - across / 2, z / 4 - down / 2, across, down);
    }
  };
  if (activity === 1) {
    body(thickness + 0.2);
    paint(pen, colour, 0.14);
  }
  body(thickness);
  paint(pen, "#39424f");
  paint(pen, colour, 0.15 + 0.85 * activity);
  if (isPole(sprite.type)) drawPole(pen, sprite);
  else if (looks.isTank) drawTank(pen, sprite);
  else if (looks.isSwitch) drawSwitch(pen, sprite);
  for (const [face, way] of [
    ["up", -1],
    ["down", 1],
  ] as const) {
    if (!arms.includes(face)) continue;
    triangle(pen, 0.32, way * 0.44, way * 0.24, 0.12);
    paint(pen, colours.text);
  }
}

function drawGlyph(pen: Pen, { glyph, initials }: Looks, colour: string, size: number): void {
  pen.save();
  pen.scale(size / 24, size / 24);
  pen.strokeStyle = pen.fillStyle = colour;
  if (glyph) {
    pen.translate(-12, -12);
    pen.lineWidth = 2;
    pen.lineCap = "round";
    pen.stroke(glyph);
  } else {
    pen.font = `700 16px ${fontFamily}`;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.fillText(initials, 0, 1);
  }
  pen.restore();
}

function drawMachine(pen: Pen, sprite: Sprite, width: number, height: number): void {
  const { type, colour, activity, looks } = sprite;
  // A consumer lights up; the other kinds show their work by their rim.
  const light = type.kind === Kind.CONSUMER ? activity : 0;
  if (light === 1) {
    plate(pen, width + 0.14, height + 0.14, 0.28);
    paint(pen, colour, 0.2);
  }
  plate(pen, width - 0.1, height - 0.1, 0.16);
  paint(pen, colours.casing);
  paint(pen, colour, light === 1 ? 1 : 0.14 * activity + 0.2 * light);
  trace(pen, activity > 0 ? colour : colours.idle, 0.045);
  const ink = light === 1 ? colours.ground : activity > 0 ? colour : colours.muted;
  const isStorage = type.kind === Kind.STORAGE;
  if (isStorage) {
    const bar = { x: 0.17 - width / 2, y: height / 2 - 0.26, width: width - 0.34, height: 0.1 };
    fill(pen, colours.unloaded, bar);
    fill(pen, colour, { ...bar, width: bar.width * sprite.fill });
    pen.translate(0, -0.09);
  }
  drawGlyph(pen, looks, ink, Math.min(width, height) * (isStorage ? 0.54 : 0.62));
  if (isStorage) pen.translate(0, 0.09);
}

/** A bar for a face that is off, an arrow for one that goes one way, and a tick for the front. */
function drawFaces(pen: Pen, { type, block }: Sprite, width: number, height: number): void {
  for (const [turns, side] of sides.entries()) {
    const edge = -(turns % 2 === 0 ? height : width) / 2;
    const mode = block?.[side] ?? FaceMode.BOTH;
    const isFront = isMachine(type) && block?.facing === faces[side].id;
    if (mode === FaceMode.BOTH && !isFront) continue;
    pen.save();
    pen.rotate((turns * Math.PI) / 2);
    pen.beginPath();
    if (mode === FaceMode.OFF) pen.rect(-0.26, edge + 0.01, 0.52, 0.09);
    else if (mode === FaceMode.IN) triangle(pen, 0, edge + 0.2, edge, 0.16);
    else if (mode === FaceMode.OUT) triangle(pen, 0, edge - 0.02, edge + 0.18, 0.16);
    else pen.rect(-0.12, edge + 0.025, 0.24, 0.05);
    if (mode !== FaceMode.BOTH) trace(pen, colours.ground, 0.06);
    paint(pen, mode === FaceMode.OFF ? colours.bad : colours.text);
    pen.restore();
  }
}

export function drawSprite(pen: Pen, sprite: Sprite, area: Rectangle, zoom: number): void {
  const { type, block, colour, looks } = sprite;
  const [width, height] = [area.width / zoom, area.height / zoom];
  const middle = middleOf(area);
  pen.save();
  pen.translate(middle.x, middle.y);
  pen.scale(zoom, zoom);
  if (type.kind === Kind.CONDUIT) {
    drawConduit(pen, sprite);
  } else if (type.kind === Kind.INERT) {
    plate(pen, width - 0.05, height - 0.05, 0.07);
    paint(pen, "#3a4352");
    if (type.missing) drawGlyph(pen, { ...looks, glyph: undefined, initials: "?" }, colour, 0.7);
  } else {
    drawMachine(pen, sprite, width, height);
  }
  drawFaces(pen, sprite, width, height);
  if (block?.disabled && !(type.kind === Kind.CONDUIT && looks.isSwitch)) {
    pen.beginPath();
    pen.moveTo(0.14 - width / 2, height / 2 - 0.14);
    pen.lineTo(width / 2 - 0.14, 0.14 - height / 2);
    trace(pen, colours.text, 0.07);
  }
  pen.restore();
}

/** A type at work, as the palette shows it. */
export function portrait(content: Content, type: BlockType, pixels: number): HTMLCanvasElement {
  const canvas = document.createElement("canvas");
  canvas.style.width = canvas.style.height = `${pixels}px`;
  const looks = looksOf(content, type);
  const arms = looks.isTank || isPole(type) ? [] : (["west", "east"] as const);
  const activity = type.kind === Kind.CONDUIT ? 1 : coloured;
  const sprite = { type, looks, colour: looks.colour, activity, fill: 0.6, arms };
  const area = { x: 0, y: 0, width: pixels, height: pixels };
  drawSprite(freshPen(canvas, pixels, pixels), sprite, area, pixels);
  return canvas;
}
