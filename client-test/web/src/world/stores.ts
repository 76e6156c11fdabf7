// The storage machines on a network. The server's history has only the pool, so theirs is kept here.
import { type Cell, levelAt, type Mirror, worldBounds } from "busbar";
import type { Machine_Port as Store } from "busbar/protocol";

import { bodyOf } from "./cells";
import { Kind } from "./content";
import { formatPoint } from "./geometry";
import { conduitsAt } from "./readings";

/** A level stands in for so many ticks before it was sent, which bridges the time between polls. */
const graceTicks = 40n;

/** Those in view that have a contact with the conduit's network. */
export function storesOn(mirror: Mirror, { type, network }: Cell): Store[] {
  const stores: Store[] = [];
  const cells = mirror.cellsIn(worldBounds, ({ kind }) => kind === Kind.STORAGE);
  for (const cell of new Map(cells.map((each) => [formatPoint(bodyOf(each).low), each])).values()) {
    const port = cell.type.ports.findIndex(({ resource }) => resource === type.ports[0]?.resource);
    const store = cell.machine?.ports[port];
    if (store && conduitsAt(mirror, cell).some((each) => each.network?.id === network?.id))
      stores.push(store);
  }
  return stores;
}

export function heldBy(stores: Store[], tick: bigint): bigint {
  return stores.reduce((sum, { stored, capacity }) => sum + levelAt(stored, tick, capacity), 0n);
}

/** What they held at the last of these rising ticks, as far back as is `known` or can be told. */
export function levelsAt(
  stores: Store[],
  ticks: bigint[],
  known: ReadonlyMap<bigint, bigint>,
): Map<bigint, bigint> {
  const levels = new Map<bigint, bigint>();
  for (const tick of ticks) {
    const canTell = stores.every(({ stored }) => (stored?.tick ?? 0n) <= tick + graceTicks);
    const level = known.get(tick) ?? (canTell ? heldBy(stores, tick) : undefined);
    if (level === undefined) levels.clear();
    else levels.set(tick, level);
  }
  return levels;
}
