// The colours and the few strokes that all canvases share.
import type { Pixel, Rectangle } from "./camera";

export type Pen = CanvasRenderingContext2D;

export const colours = {
  ground: "#11151c",
  unloaded: "#0a0c11",
  grid: "#1a202a",
  chunkGrid: "#28313f",
  casing: "#222a37",
  idle: "#667186",
  dormant: "#3d4656",
  brand: "#ffb938",
  text: "#e8ecf3",
  muted: "#97a2b6",
  good: "#5fd6a4",
  warning: "#ffd84d",
  bad: "#ff6b6b",
  accent: "#7cc4ff",
};

export const fontFamily = "system-ui, sans-serif";

export function penOf(canvas: HTMLCanvasElement): Pen {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser has no 2D canvas");
  return pen;
}

/** Clears a canvas, and gives a pen that counts in CSS pixels and is sharp on any screen. */
export function freshPen(canvas: HTMLCanvasElement, width: number, height: number): Pen {
  const scale = window.devicePixelRatio;
  const [across, down] = [Math.round(width * scale), Math.round(height * scale)];
  if (canvas.width !== across || canvas.height !== down)
    [canvas.width, canvas.height] = [across, down];
  const pen = penOf(canvas);
  pen.setTransform(scale, 0, 0, scale, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.lineJoin = "round";
  return pen;
}

export function fill(pen: Pen, colour: string, { x, y, width, height }: Rectangle): void {
  pen.fillStyle = colour;
  pen.fillRect(x, y, width, height);
}

export function outline(
  pen: Pen,
  colour: string,
  { x, y, width, height }: Rectangle,
  dashes: number[] = [],
): void {
  pen.strokeStyle = colour;
  pen.lineWidth = 2;
  pen.setLineDash(dashes);
  pen.strokeRect(x, y, width, height);
  pen.setLineDash([]);
}

/** Runs `draw` at a share of the present opacity. */
export function faded(pen: Pen, opacity: number, draw: () => void): void {
  const before = pen.globalAlpha;
  pen.globalAlpha *= opacity;
  draw();
  pen.globalAlpha = before;
}

export function middleOf({ x, y, width, height }: Rectangle): Pixel {
  return { x: x + width / 2, y: y + height / 2 };
}

/** A short text on a plate, centred on a pixel. */
export function tag(pen: Pen, text: string, { x, y }: Pixel): void {
  pen.font = `600 10px ${fontFamily}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  const width = pen.measureText(text).width + 5;
  pen.beginPath();
  pen.roundRect(x - width / 2, y - 7, width, 14, 4);
  pen.fillStyle = colours.unloaded;
  pen.fill();
  pen.fillStyle = colours.text;
  pen.fillText(text, x, y + 0.5);
}
