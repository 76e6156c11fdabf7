// Warnings on the map. Each has a shape of its own, so none depends on its colour.
import { clamp } from "../world/geometry";
import { defaultZoom, type Pixel, type Rectangle } from "./camera";
import { colours, fontFamily, middleOf, type Pen } from "./pen";

const triangle = new Path2D("M0-8 8.5 7h-17z");
const pill = new Path2D("M-10-8h20a8 8 0 0 1 0 16h-20a8 8 0 0 1 0-16z");

interface Mark {
  readonly shape: Path2D;
  readonly colour: string;
  readonly text: string;
  readonly baseline: number;
}

function drawMark(pen: Pen, mark: Mark, { x, y }: Pixel, zoom: number): void {
  const scale = clamp(zoom / defaultZoom, 0.6, 1.4);
  pen.save();
  pen.translate(x, y);
  pen.scale(scale, scale);
  pen.strokeStyle = colours.ground;
  pen.lineWidth = 3;
  pen.stroke(mark.shape);
  pen.fillStyle = mark.colour;
  pen.fill(mark.shape);
  pen.font = `800 10px ${fontFamily}`;
  pen.textAlign = "center";
  pen.textBaseline = "alphabetic";
  pen.fillStyle = colours.ground;
  pen.fillText(mark.text, 0, mark.baseline);
  pen.restore();
}

export function markStarved(pen: Pen, { x, y, width }: Rectangle, zoom: number): void {
  const corner = { x: x + width - zoom * 0.22, y: y + zoom * 0.14 };
  drawMark(pen, { shape: triangle, colour: colours.bad, text: "!", baseline: 5 }, corner, zoom);
}

export function markFullContact(pen: Pen, area: Rectangle, zoom: number): void {
  const mark = { shape: pill, colour: colours.text, text: "FULL", baseline: 3.5 };
  drawMark(pen, mark, middleOf(area), zoom);
}
