// The mouse, pens and fingers on the map. One uses the tool, and two only ever move the map.
import type { Game } from "../game";
import type { Pixel } from "../view/camera";
import type { Cursor } from "./cursor";

/** A press that moves fewer pixels than this is a click. */
const clickSlack = { mouse: 4, touch: 10 };
const [leftButton, rightButton] = [0, 2];

function pixelOf({ offsetX, offsetY }: MouseEvent): Pixel {
  return { x: offsetX, y: offsetY };
}

function pixelsBetween(a: Pixel, b: Pixel): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export class Pointers {
  /** It lasts until the last pointer is lifted. */
  isPanning = false;
  private readonly pressed = new Map<number, Pixel>();

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly game: Game,
    private readonly cursor: Cursor,
  ) {
    canvas.onpointerdown = (event) => this.press(event);
    canvas.onpointermove = (event) => this.move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.release(event);
    canvas.onpointerleave = () => {
      if (!cursor.followsKeys) cursor.pointAt(undefined);
    };
    // A second button sends no pointer event, so a right click during a drag shows only here.
    canvas.onmousedown = ({ button }) => {
      if (button === rightButton && !cursor.cancel()) game.hold({ tool: "inspect" });
    };
    // A tap may open a panel under the finger, which must not get the click that would follow.
    canvas.addEventListener("touchend", (event) => {
      if (event.cancelable) event.preventDefault();
    });
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.addEventListener("wheel", (event) => this.scroll(event), { passive: false });
  }

  private press(event: PointerEvent): void {
    if (event.button === rightButton) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.pressed.set(event.pointerId, pixelOf(event));
    if (this.pressed.size > 1 || event.button !== leftButton) {
      this.startPanning();
    } else {
      this.cursor.pointAt(pixelOf(event));
      this.cursor.press();
    }
  }

  private move(event: PointerEvent): void {
    const [pixel, before] = [pixelOf(event), this.pressed.get(event.pointerId)];
    if (before && !this.isPanning && this.game.hand.tool === "inspect") {
      const slack = event.pointerType === "mouse" ? clickSlack.mouse : clickSlack.touch;
      if (pixelsBetween(pixel, before) < slack) return;
      this.startPanning();
    }
    if (before) this.pressed.set(event.pointerId, pixel);
    if (!this.isPanning) this.cursor.pointAt(pixel);
    else if (before) this.dragMap(event.pointerId, before, pixel);
  }

  private release(event: PointerEvent): void {
    if (!this.pressed.delete(event.pointerId)) return;
    if (event.type === "pointercancel") {
      this.cursor.cancelDrag();
    } else if (!this.isPanning || event.pointerType === "mouse") {
      this.cursor.pointAt(pixelOf(event));
      this.cursor.release();
    }
    this.isPanning &&= this.pressed.size > 0;
  }

  private startPanning(): void {
    this.isPanning = true;
    this.cursor.cancelDrag();
    this.cursor.pointAt(undefined);
  }

  /** What lies between two fingers stays between them. */
  private dragMap(id: number, before: Pixel, pixel: Pixel): void {
    const { camera } = this.game;
    const [, other] = [...this.pressed].find(([each]) => each !== id) ?? [];
    const share = 1 / this.pressed.size;
    camera.pan({ x: (before.x - pixel.x) * share, y: (before.y - pixel.y) * share });
    if (other && this.pressed.size === 2) {
      const factor = (pixelsBetween(pixel, other) + 1) / (pixelsBetween(before, other) + 1);
      camera.zoomBy(factor, { x: (pixel.x + other.x) / 2, y: (pixel.y + other.y) / 2 });
    }
    this.game.changed();
  }

  private scroll(event: WheelEvent): void {
    event.preventDefault();
    const pixels =
      event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 32;
    this.game.camera.zoomBy(2 ** (-pixels / 400), pixelOf(event));
    this.game.changed();
  }
}
