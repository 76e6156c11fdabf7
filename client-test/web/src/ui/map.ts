import type { Point } from "busbar";
import type { Preview } from "busbar/protocol";

import type { Game } from "../game";
import { carryOut } from "../tools/actions";
import { type Plan, sideNear } from "../tools/plan";
import type { Pixel } from "../view/camera";
import { drawGhost } from "../view/ghost";
import { freshPen } from "../view/pen";
import { drawScene } from "../view/scene";
import { same, sizeOf } from "../world/geometry";
import { div, element, render, type Widget } from "./dom";
import { showReadout } from "./readout";
import { counted, countedChanges, sentence } from "./text";

/** A press that moves fewer pixels than this is a click. */
const clickSlack = 4;
const tooltipGap = 22;
const [leftButton, rightButton] = [0, 2];

type Drag =
  | { readonly kind: "tool"; readonly from: Point }
  | { readonly kind: "pan"; readonly start: Pixel; isClick: boolean };

function captionOf(game: Game, plan: Plan, preview: Preview | undefined): string | undefined {
  if (preview?.result?.error) return sentence(preview.result.error.message);
  if (plan.label) return sentence(plan.label);
  const { gesture, hand } = game;
  const isCarrying = hand.tool === "paste" || hand.cut !== undefined;
  if (!gesture || (same(gesture.from, gesture.to) && !isCarrying)) return undefined;
  const { x, y, z } = sizeOf(plan.box);
  const size = y > 1 ? `${x} × ${z}, ${y} high` : `${x} × ${z}`;
  if (!preview?.result) return size;
  // A move counts each link that it carries twice, as cut and as made.
  const { result } = preview;
  return `${size}: ${hand.cut ? counted(result.changed, "block") : countedChanges(result)}`;
}

/** The canvas, the pointer on it, and the tooltip. */
export class MapView implements Widget {
  private readonly canvas = element("canvas", { role: "application", ariaLabel: "Map" });
  private readonly tooltip = element("div.card.tooltip", { role: "tooltip", hidden: true });
  readonly root = div("map", this.canvas, this.tooltip);
  private pointer: Pixel | undefined;
  private drag: Drag | undefined;
  /** Where the player has just built. A ghost there would only say that the place is taken. */
  private builtAt: Point | undefined;

  constructor(
    private readonly game: Game,
    private readonly panels: HTMLElement,
    private readonly onInspect: (at: Point) => void,
  ) {
    const { canvas } = this;
    canvas.onpointerdown = (event) => this.press(event);
    canvas.onpointermove = (event) => this.move(event);
    canvas.onpointerup = (event) => this.release(event);
    canvas.onpointercancel = () => this.cancel();
    canvas.onpointerleave = () => this.point(undefined);
    // A second button sends no pointer event, so a right click during a drag shows only here.
    canvas.onmousedown = ({ button }) => {
      if (button === rightButton && !this.cancel()) game.hold({ tool: "inspect" });
    };
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.addEventListener("wheel", (event) => this.scroll(event), { passive: false });
    new ResizeObserver(() => game.changed()).observe(this.root);
  }

  /** Ends the drag, or else lets go of what is cut. Tells whether there was either. */
  cancel(): boolean {
    const { game, drag } = this;
    const wasBusy = drag !== undefined || game.hand.cut !== undefined;
    if (!drag) game.hand.cut = undefined;
    this.drag = undefined;
    game.changed();
    return wasBusy;
  }

  refresh(): void {
    const { game } = this;
    const { camera } = game;
    [camera.width, camera.height] = [this.root.clientWidth, this.root.clientHeight];
    this.aim();
    const plan = this.builtAt ? undefined : game.plan;
    const preview = game.previewer.latest(plan?.edit, game.mirror.revision);
    const pen = freshPen(this.canvas, camera.width, camera.height);
    drawScene(pen, game);
    if (plan) drawGhost(pen, game, plan, preview);
    this.canvas.setAttribute("aria-busy", String(!game.hasArrived));
    this.canvas.dataset.cursor = this.drag?.kind === "pan" ? "pan" : game.hand.tool;
    this.showTooltip(plan && captionOf(game, plan, preview), Boolean(preview?.result?.error));
  }

  private showTooltip(caption: string | undefined, isRefusal: boolean): void {
    const { game, tooltip, pointer } = this;
    const { gesture, mirror, camera } = game;
    const cell = gesture && game.hand.tool === "inspect" ? mirror.cellAt(gesture.to) : undefined;
    tooltip.hidden = !cell && !caption;
    if (!pointer || tooltip.hidden) return;
    if (cell) showReadout(tooltip, mirror, cell);
    else render(tooltip, [caption, isRefusal], () => [div(isRefusal ? "error" : "", caption)]);
    const placed = (at: number, size: number, room: number): string =>
      `${at + tooltipGap + size > room ? Math.max(at - tooltipGap - size, 0) : at + tooltipGap}px`;
    tooltip.style.left = placed(pointer.x, tooltip.offsetWidth, this.panels.offsetLeft);
    tooltip.style.top = placed(pointer.y, tooltip.offsetHeight, camera.height);
  }

  /** The camera moves under a resting pointer too, so this is done for each frame. */
  private aim(): void {
    const { game, pointer, drag } = this;
    game.gesture = undefined;
    if (!pointer || (drag?.kind === "pan" && !drag.isClick)) return;
    const to = game.camera.blockAt(pointer);
    if (drag || (this.builtAt && !same(this.builtAt, to))) this.builtAt = undefined;
    const side = sideNear(game.camera.toWorld(pointer));
    game.gesture = { from: drag?.kind === "tool" ? drag.from : to, to, side };
  }

  private point(pixel: Pixel | undefined): void {
    this.pointer = pixel;
    this.aim();
    this.game.changed();
  }

  private press({ button, pointerId, offsetX: x, offsetY: y }: PointerEvent): void {
    if (button === rightButton) return;
    this.canvas.setPointerCapture(pointerId);
    this.drag =
      button === leftButton && this.game.hand.tool !== "inspect"
        ? { kind: "tool", from: this.game.camera.blockAt({ x, y }) }
        : { kind: "pan", start: { x, y }, isClick: button === leftButton };
    this.point({ x, y });
  }

  private move({ offsetX: x, offsetY: y }: PointerEvent): void {
    const { drag, pointer } = this;
    if (drag?.kind === "pan" && pointer) {
      drag.isClick &&= Math.hypot(x - drag.start.x, y - drag.start.y) < clickSlack;
      if (!drag.isClick) this.game.camera.pan({ x: pointer.x - x, y: pointer.y - y });
    }
    this.point({ x, y });
  }

  private release({ offsetX: x, offsetY: y }: PointerEvent): void {
    const { game, drag } = this;
    this.point({ x, y });
    if (drag?.kind === "tool" && game.plan) {
      if (["place", "paste"].includes(game.hand.tool)) this.builtAt = game.gesture?.to;
      void carryOut(game, game.plan);
    }
    if (drag?.kind === "pan" && drag.isClick) this.onInspect(game.camera.blockAt({ x, y }));
    this.drag = undefined;
  }

  private scroll(event: WheelEvent): void {
    event.preventDefault();
    const pixels =
      event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 32;
    this.game.camera.zoomBy(2 ** (-pixels / 400), { x: event.offsetX, y: event.offsetY });
    this.game.changed();
  }
}
