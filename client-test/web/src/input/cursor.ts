// Where the player points on the map, and what a press there does. The mouse, a finger and the keys
// all work through it, so each of them can do what the others can.
import type { Point } from "busbar";

import type { Game } from "../game";
import { carryOut } from "../tools/actions";
import { type Hand, sideNear } from "../tools/plan";
import type { Pixel } from "../view/camera";
import { middleOf } from "../view/pen";
import { bodyOf } from "../world/cells";
import { type FaceName, same, sides } from "../world/geometry";

/** The edit that was just made, which a second click would only have refused. */
interface Fresh {
  readonly at: Point;
  readonly hand: Hand;
  /** Of the block there, once the server has answered. */
  type?: number | "air";
}

export class Cursor {
  /** The keys point at the block in the middle of the map, and move the map under it. */
  private aim: Pixel | "keys" | undefined;
  /** The edge that the keys point at. */
  private side: FaceName | undefined;
  private dragStart: Point | undefined;
  private fresh: Fresh | undefined;

  constructor(
    private readonly game: Game,
    private readonly onInspect: (at: Point) => void,
  ) {}

  get followsKeys(): boolean {
    return this.aim === "keys";
  }

  get isDragging(): boolean {
    return this.dragStart !== undefined;
  }

  /** A ghost there would only say that the place is taken. */
  get isOnFreshEdit(): boolean {
    const { fresh, dragStart, game } = this;
    if (!fresh || (dragStart && !same(dragStart, fresh.at))) return false;
    const isUntouched = fresh.type === undefined || fresh.type === this.typeAt(fresh.at);
    return isUntouched && fresh.hand === game.hand && same(fresh.at, game.gesture?.to ?? fresh.at);
  }

  get pixel(): Pixel | undefined {
    if (this.aim !== "keys") return this.aim;
    const at = this.game.camera.middle();
    return middleOf(this.game.camera.rectangleOf({ low: at, high: at }));
  }

  /** Nothing takes it off the map. */
  pointAt(aim: Pixel | "keys" | undefined): void {
    this.aim = aim;
    this.update();
    this.game.changed();
  }

  step(x: number, z: number): void {
    const { camera } = this.game;
    const at = camera.middle();
    camera.lookAt({ ...at, x: at.x + x, z: at.z + z });
    this.pointAt("keys");
  }

  /** Clockwise, and then to the middle. */
  stepSide(): void {
    this.side = sides[sides.findIndex((side) => side === this.side) + 1];
    this.pointAt("keys");
  }

  /** The camera moves under a resting cursor too, so this is done for each frame. */
  update(): void {
    const { game, pixel } = this;
    const { camera, mirror } = game;
    game.gesture = undefined;
    if (!pixel) return;
    const to = camera.blockAt(pixel);
    const body = bodyOf(mirror.cellAt(to) ?? { at: to });
    const side = this.followsKeys ? this.side : sideNear(camera.toWorld(pixel), body);
    game.gesture = { from: this.dragStart ?? to, to, side };
  }

  press(): void {
    this.dragStart = this.game.gesture?.to;
    this.game.changed();
  }

  /** Only this edits, so a press that turns out to be a pinch changes nothing. */
  release(): void {
    const { game } = this;
    const { gesture, hand, plan } = game;
    if (this.dragStart && gesture && plan && !this.isOnFreshEdit) {
      if (hand.tool === "inspect") this.onInspect(gesture.to);
      else void this.keepFresh({ at: gesture.to, hand }, carryOut(game, plan));
    }
    this.dragStart = undefined;
    this.pointAt(this.aim);
  }

  /** Tells whether there was one. */
  cancelDrag(): boolean {
    const { isDragging } = this;
    this.dragStart = undefined;
    this.pointAt(this.aim);
    return isDragging;
  }

  /** Ends the drag, or else lets go of what is cut. Tells whether there was either. */
  cancel(): boolean {
    if (this.cancelDrag()) return true;
    const { cut } = this.game.hand;
    if (cut) this.game.hold({ cut: undefined });
    return cut !== undefined;
  }

  private typeAt(at: Point): number | "air" {
    return this.game.mirror.blockAt(at)?.type ?? "air";
  }

  private async keepFresh(fresh: Fresh, succeeds: Promise<boolean>): Promise<void> {
    const { tool } = fresh.hand;
    // Each click of these is meant, as it steps on from the last.
    this.fresh = tool === "faces" || tool === "link" ? undefined : fresh;
    const hasBuilt = (await succeeds) && (tool === "place" || tool === "paste");
    fresh.type = this.typeAt(fresh.at);
    if (this.fresh === fresh && (!hasBuilt || fresh.type === "air")) this.fresh = undefined;
  }
}
