import type { Point } from "busbar";
import type { Preview } from "busbar/protocol";

import type { Game } from "../game";
import { Cursor } from "../input/cursor";
import { Pointers } from "../input/pointers";
import { detourOf } from "../tools/heights";
import type { Plan } from "../tools/plan";
import { drawGhost } from "../view/ghost";
import { colours, freshPen, outline } from "../view/pen";
import { Scene } from "../view/scene";
import { same, sizeOf } from "../world/geometry";
import { div, element, render, setText, type Widget } from "./dom";
import { showReadout, spokenName } from "./readout";
import { counted, countedChanges, readable, sentence } from "./text";

const tooltipGap = 22;
const keysHint = "Arrows move the cursor. Enter clicks, and Space starts and ends a drag.";

function captionOf(game: Game, plan: Plan, preview: Preview | undefined): string | undefined {
  if (preview?.result?.error) return sentence(readable(preview.result.error.message));
  if (plan.label) return sentence(plan.label);
  const { gesture, hand } = game;
  const isCarrying = hand.tool === "paste" || hand.cut !== undefined;
  const isDrag = gesture && hand.tool !== "inspect" && !same(gesture.from, gesture.to);
  if (!isDrag && !isCarrying) return undefined;
  const { x, y, z } = sizeOf(plan.box);
  const size = y > 1 ? `${x} × ${z}, ${y} high` : `${x} × ${z}`;
  if (!preview?.result) return size;
  // A move counts each link that it carries twice, as cut and as made.
  const { result } = preview;
  const count = hand.cut ? counted(result.changed, "block") : countedChanges(result);
  const detour = detourOf(plan, preview);
  return `${size}: ${count}${detour ? `. ${detour}` : ""}`;
}

/** The canvas, the cursor on it, and what tells of the block under that. */
export class MapView implements Widget {
  private readonly canvas = element("canvas", {
    role: "application",
    ariaLabel: "Map",
    tabIndex: 0,
  });
  private readonly tooltip = element("div.card.tooltip", { role: "tooltip", hidden: true });
  private readonly speech = element("div.unseen", { ariaLive: "polite", id: "under-cursor" });
  private readonly hint = element("div.unseen", { id: "map-keys" }, keysHint);
  readonly root = div("map", this.canvas, this.tooltip, this.speech, this.hint);
  readonly cursor: Cursor;
  private readonly pointers: Pointers;
  private readonly scene: Scene;

  constructor(
    private readonly game: Game,
    private readonly panels: HTMLElement,
    onInspect: (at: Point) => void,
  ) {
    const { canvas } = this;
    this.cursor = new Cursor(game, onInspect);
    this.pointers = new Pointers(canvas, game, this.cursor);
    this.scene = new Scene(game);
    canvas.setAttribute("aria-describedby", this.hint.id);
    canvas.onfocus = () => {
      if (canvas.matches(":focus-visible") && !game.gesture) this.cursor.pointAt("keys");
    };
    canvas.onblur = () => {
      if (this.cursor.followsKeys) this.cursor.pointAt(undefined);
    };
    new ResizeObserver(() => game.changed()).observe(this.root);
  }

  focus(): void {
    this.canvas.focus();
  }

  refresh(): void {
    const { game, cursor, canvas } = this;
    const { camera, mirror } = game;
    [camera.width, camera.height] = [this.root.clientWidth, this.root.clientHeight];
    cursor.update();
    const plan = cursor.isOnFreshEdit ? undefined : game.plan;
    const preview = game.previewer.latest(plan?.edit, mirror.revision);
    const pen = freshPen(canvas, camera.width, camera.height);
    const isWhole = this.scene.draw(pen);
    if (plan) drawGhost(pen, game, plan, preview);
    const at = camera.middle();
    if (cursor.followsKeys) outline(pen, colours.brand, camera.rectangleOf({ low: at, high: at }));
    canvas.setAttribute("aria-busy", String(!game.hasArrived || !isWhole));
    canvas.dataset.cursor = this.pointers.isPanning ? "pan" : game.hand.tool;
    const caption = plan && captionOf(game, plan, preview);
    this.showTooltip(caption, Boolean(preview?.result?.error));
    const said = [cursor.isDragging && "Dragging", spokenName(mirror, at), caption];
    setText(this.speech, cursor.followsKeys ? said.filter(Boolean).join(". ") : "");
  }

  private showTooltip(caption: string | undefined, isRefusal: boolean): void {
    const { game, tooltip, panels } = this;
    const { gesture, mirror, camera } = game;
    const { pixel } = this.cursor;
    const cell = gesture && game.hand.tool === "inspect" ? mirror.cellAt(gesture.to) : undefined;
    tooltip.hidden = !cell && !caption;
    if (!pixel || tooltip.hidden) return;
    if (cell) showReadout(tooltip, mirror, cell, { pointsToCause: true });
    else render(tooltip, [caption, isRefusal], () => [div(isRefusal ? "error" : "", caption)]);
    const placed = (at: number, size: number, room: number): string =>
      `${at + tooltipGap + size > room ? Math.max(at - tooltipGap - size, 0) : at + tooltipGap}px`;
    // On a phone the panels lie below the map, and not beside it.
    tooltip.style.left = placed(pixel.x, tooltip.offsetWidth, panels.offsetLeft || camera.width);
    tooltip.style.top = placed(pixel.y, tooltip.offsetHeight, camera.height);
  }
}
