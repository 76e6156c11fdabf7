import { shortAmount } from "../world/amounts";
import { colours, faded, fontFamily, freshPen } from "./pen";

export interface Series {
  readonly colour: string;
  /** They tell two lines apart where their colours don't. */
  readonly dashes?: readonly number[];
  /** In thousandths, oldest first. */
  readonly values: readonly number[];
}

const samples = 60;
const margin = { left: 38, top: 8, bottom: 6 };

/** The least of 1, 2, 4, 6, 8 or 10 times a power of ten that is at least the value. */
function roundCeiling(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 4, 6, 8].find((step) => step * power >= value) ?? 10);
}

/** The newest sample is at the right edge. */
export function drawChart(canvas: HTMLCanvasElement, lines: Series[]): void {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = freshPen(canvas, width, height);
  const top = roundCeiling(Math.max(1000, ...lines.flatMap(({ values }) => values)));
  const heightOf = (value: number): number =>
    margin.top + (1 - value / top) * (height - margin.top - margin.bottom);
  const step = (width - margin.left) / (samples - 1);

  pen.font = `10px ${fontFamily}`;
  pen.textAlign = "right";
  pen.textBaseline = "middle";
  for (const value of [0, top / 2, top]) {
    pen.fillStyle = colours.chunkGrid;
    pen.fillRect(margin.left, Math.round(heightOf(value)), width, 1);
    pen.fillStyle = colours.muted;
    pen.fillText(shortAmount(value), margin.left - 6, heightOf(value));
  }

  for (const { colour, dashes = [], values } of lines) {
    const start = width - (values.length - 1) * step;
    pen.beginPath();
    for (const [i, value] of values.entries()) pen.lineTo(start + i * step, heightOf(value));
    pen.strokeStyle = pen.fillStyle = colour;
    pen.lineWidth = 2;
    pen.setLineDash(dashes);
    pen.stroke();
    pen.lineTo(width, heightOf(0));
    pen.lineTo(start, heightOf(0));
    faded(pen, 0.07, () => pen.fill());
  }
}
