// Which machines a pole serves, and which poles it can link to.
import type { Box, Cell, Mirror, Point } from "busbar";
import type { BlockType } from "busbar/protocol";

import { bodyOf } from "./cells";
import { isMachine, isPole, Use } from "./content";
import { distance, grown, overlap, same } from "./geometry";

export const maxLinks = 16;
const maxCovers = 32;

/** A pole that stands, or one that is about to. */
export type Pole = Pick<Cell, "at" | "type">;

export function areaOf({ at, type }: Pole): Box {
  return grown({ low: at, high: at }, type.covers);
}

/** Whether such a pole serves such a machine. None serves one that takes and gives its resource. */
export function canServe(pole: BlockType, machine: BlockType): boolean {
  const uses = machine.ports
    .filter(({ resource }) => resource === pole.ports[0]?.resource)
    .map(({ use }) => use);
  const isBothWays = uses.includes(Use.CONSUMES) && uses.includes(Use.PRODUCES);
  return pole.covers > 0 && isMachine(machine) && uses.length > 0 && !isBothWays;
}

export function covers(pole: Pole, machine: Cell): boolean {
  return (
    !machine.block.disabled &&
    canServe(pole.type, machine.type) &&
    overlap(areaOf(pole), bodyOf(machine))
  );
}

/** The enabled poles whose areas reach into a box. */
export function polesCovering(mirror: Mirror, box: Box): Cell[] {
  return mirror
    .cellsIn(grown(box, maxCovers), isPole)
    .filter((pole) => pole.type.covers > 0 && !pole.block.disabled && overlap(areaOf(pole), box));
}

export function polesServing(mirror: Mirror, machine: Cell): Cell[] {
  return polesCovering(mirror, bodyOf(machine)).filter((pole) => covers(pole, machine));
}

/** A conduit whose type has lost its reach may still have links to cut. */
export function takesLinks({ type, farEnds }: Cell): boolean {
  return type.reach > 0 || farEnds.length > 0;
}

/** Whether a new pole could link to one that stands. */
export function canLink({ at, type }: Pole, other: Cell): boolean {
  return (
    !same(at, other.at) &&
    type.ports[0]?.resource === other.type.ports[0]?.resource &&
    distance(at, other.at) <= Math.min(type.reach, other.type.reach) &&
    other.farEnds.length < maxLinks
  );
}

export function nearestToLink(mirror: Mirror, pole: Pole): Cell | undefined {
  const { at, type } = pole;
  return mirror
    .cellsIn(grown({ low: at, high: at }, type.reach), isPole)
    .filter((other) => canLink(pole, other))
    .sort((a, b) => distance(at, a.at) - distance(at, b.at))[0];
}

/** Nothing is known of an end that is out of view, so it is taken to be loaded and enabled. */
export function linkWorks(mirror: Mirror, a: Point, b: Point): boolean {
  return [a, b].every((end) => !mirror.blockAt(end)?.disabled);
}
