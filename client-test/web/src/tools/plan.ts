// What the active tool would do with a gesture.
import { Area_Shape as Shape, Edit_Paste_Mirror as Flip } from "busbar/v1/protocol_pb";
import { type BlockType, FaceMode } from "busbar/v1/world_pb";

import type { Edit } from "../net/connection";
import { isMachine, Kind } from "../world/content";
import {
  add,
  type Box,
  boxBetween,
  type FaceName,
  nearestIn,
  type Point,
  same,
  sideAfter,
} from "../world/geometry";
import { bodyOf, type Cell } from "../world/mirror";

export type Tool = "inspect" | "place" | "break" | "faces" | "copy" | "paste";

/** The blueprint that the copy tool overwrites. */
export const clipboardName = "clipboard";

/** The active tool, and the options of all. */
export interface Hand {
  tool: Tool;
  type?: BlockType;
  blueprint?: { readonly name: string; readonly size: Point };
  shape: Shape;
  quarterTurns: number;
  mirrored: boolean;
  replace: boolean;
}

export interface Gesture {
  /** Where the button went down. While it is up, the same as `to`. */
  readonly from: Point;
  readonly to: Point;
  /** The edge of `to` that the pointer is near, unless it is in the middle. */
  readonly side?: FaceName;
}

export interface Plan {
  readonly box: Box;
  readonly edit?: Edit;
  /** For the player to read beside the pointer. */
  readonly label?: string;
  readonly side?: FaceName;
}

type Lookup = (at: Point) => Cell | undefined;

export function modeName(mode: FaceMode): string {
  return FaceMode[mode].toLowerCase();
}

export function modesOf(type: BlockType): FaceMode[] {
  return isMachine(type)
    ? [FaceMode.BOTH, FaceMode.IN, FaceMode.OUT, FaceMode.OFF]
    : [FaceMode.BOTH, FaceMode.OFF];
}

export function setting(position: Point, name: string, value: string): Edit {
  return { position, edit: { case: "set", value: { name, value } } };
}

/** The side that a point with fractions is near, within its block. */
export function sideNear({ x, z }: Point): FaceName | undefined {
  const east = x - Math.floor(x) - 0.5;
  const south = z - Math.floor(z) - 0.5;
  if (Math.max(Math.abs(east), Math.abs(south)) < 0.2) return undefined;
  if (Math.abs(east) > Math.abs(south)) return east > 0 ? "east" : "west";
  return south > 0 ? "south" : "north";
}

/** Only conduits are routed, so other types fall back to a line. */
export function shapeOf({ shape, type }: Hand): Shape {
  return shape === Shape.ROUTE && type?.kind !== Kind.CONDUIT ? Shape.LINE : shape;
}

/** Where something of that size lies, turned, when it is held by the middle of its floor. */
function heldAt(at: Point, size: Point, quarterTurns: number): Box {
  const [x, z] = quarterTurns % 2 === 0 ? [size.x, size.z] : [size.z, size.x];
  const low = add(at, { x: -((x - 1) >> 1), y: 0, z: -((z - 1) >> 1) });
  return { low, high: add(low, { x: x - 1, y: size.y - 1, z: z - 1 }) };
}

/** A route leaves a large machine on the side that faces its other end, wherever it was clicked. */
function routeEnds({ from, to }: Gesture, cellAt: Lookup): Gesture {
  const bodyAt = (at: Point): Box => bodyOf(cellAt(at) ?? { at });
  const end = nearestIn(bodyAt(to), from);
  return { from: nearestIn(bodyAt(from), end), to: end };
}

function planPlace(hand: Hand, type: BlockType, gesture: Gesture, cellAt: Lookup): Plan {
  const { from, to } = shapeOf(hand) === Shape.ROUTE ? routeEnds(gesture, cellAt) : gesture;
  const properties = isMachine(type)
    ? [{ name: "facing", value: sideAfter(hand.quarterTurns) }]
    : [];
  const place = { type: type.name, properties, replace: hand.replace };
  if (type.size) {
    const box = heldAt(to, type.size, hand.quarterTurns);
    return { box, edit: { position: box.low, edit: { case: "place", value: place } } };
  }
  const area = same(from, to) ? undefined : { shape: shapeOf(hand), to };
  return {
    box: boxBetween(from, to),
    edit: { position: from, edit: { case: "place", value: { ...place, area } } },
  };
}

function planBreak({ from, to }: Gesture, cell: Cell | undefined): Plan {
  const area = same(from, to) ? undefined : { shape: Shape.BOX, to };
  const box = area ? boxBetween(from, to) : bodyOf(cell ?? { at: to });
  if (!area && !cell) return { box };
  return { box, edit: { position: from, edit: { case: "remove", value: { area } } } };
}

function planFaces(cell: Cell, side: FaceName | undefined): Plan {
  const { at, block, type } = cell;
  const box = bodyOf(cell);
  if (type.kind === Kind.INERT) return { box };
  if (!side) {
    const label = block.disabled ? "Switch on" : "Switch off";
    return { box, label, edit: setting(at, "enabled", String(block.disabled)) };
  }
  const modes = modesOf(type);
  const next = modeName(modes[modes.indexOf(block[side]) + 1] ?? FaceMode.BOTH);
  const label = `${side}: ${modeName(block[side])} → ${next}`;
  return { box, side, label, edit: setting(at, side, next) };
}

function planPaste(hand: Hand, { name, size }: NonNullable<Hand["blueprint"]>, at: Point): Plan {
  const { quarterTurns, replace } = hand;
  const box = heldAt(at, size, quarterTurns);
  const paste = { name, quarterTurns, replace, mirror: hand.mirrored ? Flip.X : Flip.NONE };
  return { box, edit: { position: box.low, edit: { case: "paste", value: paste } } };
}

export function planOf(hand: Hand, gesture: Gesture, cellAt: Lookup): Plan {
  const { from, to } = gesture;
  const cell = cellAt(to);
  if (hand.tool === "place" && hand.type) return planPlace(hand, hand.type, gesture, cellAt);
  if (hand.tool === "break") return planBreak(gesture, cell);
  if (hand.tool === "faces" && cell) return planFaces(cell, gesture.side);
  if (hand.tool === "paste" && hand.blueprint) return planPaste(hand, hand.blueprint, to);
  if (hand.tool === "copy") {
    const copy = { to, name: clipboardName };
    return {
      box: boxBetween(from, to),
      edit: { position: from, edit: { case: "copy", value: copy } },
    };
  }
  return { box: bodyOf(cell ?? { at: to }) };
}
