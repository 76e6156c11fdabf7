// What the active tool would do with a gesture.
import type { Box, Cell, EditFields, Mirror, Point } from "busbar";
import {
  Area_Shape as Shape,
  type BlockType,
  Edit_Paste_Mirror as Flip,
  FaceMode,
} from "busbar/protocol";

import { bodyOf } from "../world/cells";
import { isMachine, isPole, Kind } from "../world/content";
import {
  add,
  boxBetween,
  type FaceName,
  nearestIn,
  same,
  sideAfter,
  sides,
} from "../world/geometry";
import { takesLinks } from "../world/poles";
import { planFirstLink, planLink } from "./linking";
import { type Cut, planMove } from "./moving";

/** In the order of their keys, 1 to 8. */
export const tools = [
  "inspect",
  "place",
  "break",
  "faces",
  "copy",
  "paste",
  "move",
  "link",
] as const;
export type Tool = (typeof tools)[number];

/** The blueprint that the copy tool overwrites. */
export const clipboardName = "clipboard";

/** The active tool, and the options of all. */
export interface Hand {
  readonly tool: Tool;
  readonly type?: BlockType;
  /** `depth` is how many of its heights lie below the one at which it is held. */
  readonly blueprint?: { readonly name: string; readonly size: Point; readonly depth?: number };
  /** What the move tool carries. Without it, the tool selects. */
  readonly cut?: Cut;
  readonly shape: Shape;
  readonly quarterTurns: number;
  readonly mirrored: boolean;
  readonly replace: boolean;
}

/** Another tool lets go of what is cut. A shape that suits wire does not suit machines, or back. */
export function withChange(hand: Hand, change: Partial<Hand>): Hand {
  const isConduit = ({ type }: Hand): boolean => type?.kind === Kind.CONDUIT;
  const next = { ...hand, ...(change.tool && { cut: undefined }), ...change };
  return isConduit(next) === isConduit(hand) ? next : { ...next, shape: Shape.ROUTE };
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
  readonly edit?: EditFields;
  /** It is sent in one request with `edit`. */
  readonly followUp?: EditFields;
  /** The ends of the long link that it would make or cut. */
  readonly wire?: readonly [Point, Point];
  /** For the player to read beside the pointer. */
  readonly label?: string;
  readonly side?: FaceName;
}

export const faceModes = [FaceMode.BOTH, FaceMode.IN, FaceMode.OUT, FaceMode.OFF];

export function modeName(mode: FaceMode): string {
  return FaceMode[mode].toLowerCase();
}

export function setting(position: Point, name: string, value: string): EditFields {
  return { position, edit: { case: "set", value: { name, value } } };
}

/** How near to an edge counts as on it, in blocks. */
const edgeWidth = 0.3;

/** The side of a block or a large machine that a point with fractions is near. */
export function sideNear({ x, z }: Point, { low, high }: Box): FaceName | undefined {
  const gaps = { north: z - low.z, east: high.x + 1 - x, south: high.z + 1 - z, west: x - low.x };
  const [nearest] = [...sides].sort((a, b) => gaps[a] - gaps[b]);
  return nearest && gaps[nearest] < edgeWidth ? nearest : undefined;
}

/** Only conduits are routed, so other types fall back to a line. */
export function shapeOf({ shape, type }: Hand): Shape {
  return shape === Shape.ROUTE && type?.kind !== Kind.CONDUIT ? Shape.LINE : shape;
}

/** A route goes around what is in the way, so it has nothing to replace. */
export function canReplace(hand: Hand): boolean {
  return hand.tool !== "place" || shapeOf(hand) !== Shape.ROUTE;
}

/** Where something of that size lies, turned, when it is held by the middle of its floor. */
function heldAt(at: Point, size: Point, quarterTurns: number): Box {
  const [x, z] = quarterTurns % 2 === 0 ? [size.x, size.z] : [size.z, size.x];
  const low = add(at, { x: -((x - 1) >> 1), y: 0, z: -((z - 1) >> 1) });
  return { low, high: add(low, { x: x - 1, y: size.y - 1, z: z - 1 }) };
}

/** A route leaves a large machine on the side that faces its other end, wherever it was clicked. */
function routeEnds({ from, to }: Gesture, mirror: Mirror): Gesture {
  const bodyAt = (at: Point): Box => bodyOf(mirror.cellAt(at) ?? { at });
  const end = nearestIn(bodyAt(to), from);
  return { from: nearestIn(bodyAt(from), end), to: end };
}

function planPlace(hand: Hand, type: BlockType, gesture: Gesture, mirror: Mirror): Plan {
  const { from, to } = shapeOf(hand) === Shape.ROUTE ? routeEnds(gesture, mirror) : gesture;
  const properties = isMachine(type)
    ? [{ name: "facing", value: sideAfter(hand.quarterTurns) }]
    : [];
  const place = { type: type.name, properties, replace: hand.replace && canReplace(hand) };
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

/** A click places a pole and links it. A drag from a pole links that, to a new one if need be. */
function planPole(hand: Hand, type: BlockType, gesture: Gesture, mirror: Mirror): Plan {
  const { from, to } = gesture;
  if (!same(from, to)) {
    const start = mirror.cellAt(from);
    if (!start || !takesLinks(start)) return planPlace(hand, type, gesture, mirror);
    if (mirror.cellAt(to)) return planLink(gesture, mirror);
  }
  return {
    ...planPlace(hand, type, { from: to, to }, mirror),
    ...planFirstLink(type, gesture, mirror),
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
  // A conduit's face is mostly closed to part two networks, so that comes first.
  const modes = isMachine(type)
    ? faceModes
    : [FaceMode.BOTH, FaceMode.OFF, FaceMode.IN, FaceMode.OUT];
  const next = modeName(modes[modes.indexOf(block[side]) + 1] ?? FaceMode.BOTH);
  const label = `${side}: ${modeName(block[side])} → ${next}`;
  return { box, side, label, edit: setting(at, side, next) };
}

function planPaste(hand: Hand, blueprint: NonNullable<Hand["blueprint"]>, at: Point): Plan {
  const { name, size, depth = 0 } = blueprint;
  const { quarterTurns, replace } = hand;
  const box = heldAt({ ...at, y: at.y - depth }, size, quarterTurns);
  const paste = { name, quarterTurns, replace, mirror: hand.mirrored ? Flip.X : Flip.NONE };
  return { box, edit: { position: box.low, edit: { case: "paste", value: paste } } };
}

export function planOf(hand: Hand, gesture: Gesture, mirror: Mirror): Plan {
  const { from, to } = gesture;
  const cell = mirror.cellAt(to);
  if (hand.tool === "place" && hand.type)
    return (isPole(hand.type) ? planPole : planPlace)(hand, hand.type, gesture, mirror);
  if (hand.tool === "link") return planLink(gesture, mirror);
  if (hand.tool === "move")
    return hand.cut ? planMove(hand.cut, to) : { box: boxBetween(from, to) };
  if (hand.tool === "break") return planBreak(gesture, cell);
  if (hand.tool === "faces" && cell) return planFaces(cell, gesture.side);
  if (hand.tool === "paste" && hand.blueprint) return planPaste(hand, hand.blueprint, to);
  if (hand.tool === "copy") return { box: boxBetween(from, to) };
  return { box: bodyOf(cell ?? { at: to }) };
}
