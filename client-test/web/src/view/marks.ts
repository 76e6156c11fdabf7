// Warnings on the map. Each has a shape of its own, so none depends on its colour.
import type { Rectangle } from "./camera";
import { colours, middleOf, type Pen } from "./pen";

const triangle = new Path2D("M0-8 8.5 7h-17z");
const exclamation = new Path2D("M0-2.5v4M0 4.5v.01");
const diamond = new Path2D("M0-10 10 0 0 10-10 0z");
const narrows = new Path2D("M-5-3l3 3-3 3M5-3 2 0l3 3");

function badge(pen: Pen, shape: Path2D, sign: Path2D, colour: string): void {
  pen.strokeStyle = colours.ground;
  pen.fillStyle = colour;
  pen.lineCap = "round";
  pen.lineWidth = 3;
  pen.stroke(shape);
  pen.fill(shape);
  pen.lineWidth = 2;
  pen.stroke(sign);
}

function scaleFor(zoom: number): number {
  return Math.min(Math.max(zoom / 40, 0.55), 1.4);
}

export function markStarved(pen: Pen, { x, y, width }: Rectangle, zoom: number): void {
  pen.save();
  pen.translate(x + width - zoom * 0.2, y + zoom * 0.18);
  pen.scale(scaleFor(zoom), scaleFor(zoom));
  badge(pen, triangle, exclamation, colours.bad);
  pen.restore();
}

export function markFullContact(pen: Pen, area: Rectangle, zoom: number): void {
  const { x, y } = middleOf(area);
  pen.save();
  pen.translate(x, y);
  pen.scale(1.3 * scaleFor(zoom), 1.3 * scaleFor(zoom));
  badge(pen, diamond, narrows, colours.text);
  pen.restore();
}
