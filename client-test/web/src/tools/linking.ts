// Plans that make or cut long links.
import type { Mirror, Point } from "busbar";
import type { BlockType } from "busbar/protocol";

import { isPole, titleOf } from "../world/content";
import { boxBetween, distance, formatPoint, same } from "../world/geometry";
import { canLink, nearestToLink } from "../world/poles";
import type { Gesture, Plan } from "./plan";

export function formatLength(a: Point, b: Point): string {
  return `${Number(distance(a, b).toFixed(1))} long`;
}

/** It links the ends of a drag, or unlinks them if they are linked. The server checks the rest. */
export function planLink({ from, to }: Gesture, mirror: Mirror): Plan {
  const box = boxBetween(to, to);
  if (same(from, to)) return { box };
  const cuts = mirror.cellAt(from)?.farEnds.some((end) => same(end, to)) ?? false;
  return {
    box,
    wire: [from, to],
    label: cuts ? "Unlink" : `Link, ${formatLength(from, to)}`,
    edit: { position: from, edit: { case: cuts ? "unlink" : "link", value: { to } } },
  };
}

/** The link that a new pole at `to` gets: to the pole that it was dragged from, or the nearest. */
export function planFirstLink(
  type: BlockType,
  { from, to }: Gesture,
  mirror: Mirror,
): Omit<Plan, "box" | "edit"> {
  // The link is an edit of its own, so it would be made to a pole that refuses the placing, too.
  const occupant = mirror.cellAt(to);
  if (type.reach === 0 || (occupant && isPole(occupant.type))) return {};
  const pole = { at: to, type };
  const other = same(from, to) ? nearestToLink(mirror, pole) : mirror.cellAt(from);
  if (!other) return {};
  const name = `${titleOf(other.type.name).toLowerCase()} at ${formatPoint(other.at)}`;
  if (!canLink(pole, other)) return { label: `Cannot link to the ${name}` };
  return {
    wire: [to, other.at],
    label: `Links to the ${name}`,
    followUp: { position: to, edit: { case: "link", value: { to: other.at } } },
  };
}
