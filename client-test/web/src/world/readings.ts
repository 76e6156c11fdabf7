// What the state of a cell means, for the map, the tooltip and the side panel.
import { amountOf, type Cell, levelAt, type Mirror } from "busbar";
import type { Network } from "busbar/protocol";

import { ratio } from "./amounts";
import { bodyOf } from "./cells";
import { Kind, type Port, Use } from "./content";
import { mayGive, mayTake } from "./faces";
import { beside, type FaceName, faceNames, faces, pointsIn } from "./geometry";
import { polesServing } from "./poles";

/** One resource of a machine, or a conduit's whole network. */
export interface Gauge {
  readonly port: Port;
  readonly flow: bigint;
  readonly level: bigint;
  readonly capacity: bigint;
}

export function gaugesOf({ type, machine, network }: Cell, tick: bigint): Gauge[] {
  return type.ports.map((port, i) => {
    const state = machine?.ports[i];
    const capacity = network ? port.capacity * network.size : (state?.capacity ?? 0n);
    return {
      port,
      flow: state?.flow ?? amountOf(network?.flow),
      level: levelAt(state?.stored ?? network?.pool, tick, capacity),
      capacity,
    };
  });
}

export function efficiencyOf({ machine }: Cell): number {
  return (machine?.efficiency ?? 0) / 1000;
}

/** Whether a machine lacks what it asks for. One that is off, backed up or a vent does not. */
export function isStarved(cell: Cell, tick: bigint): boolean {
  const { block, type, machine } = cell;
  if (!machine || block.disabled || type.surplus || efficiencyOf(cell) === 1) return false;
  if (Number(machine.pace ?? machine.load) === 0) return false;
  if (type.kind === Kind.CONSUMER) return !machine.budget || levelAt(machine.budget, tick) > 0n;
  const paces = BigInt(type.tank || 1);
  return gaugesOf(cell, tick).some(
    ({ port, level, capacity }) => port.use === Use.CONSUMES && level * paces < capacity,
  );
}

/**
 * What a network's consumers ask for, over what it has. Charging a storage is no load. Storage and
 * other networks are not in its supply, so where they bring more, its flow stands in for that.
 */
export function loadOf({ demand, supply, flow }: Network): number {
  const asked = Number(amountOf(demand));
  return asked === 0 ? 0 : asked / Math.max(Number(amountOf(supply)), Number(amountOf(flow)));
}

/** What a network's consumers got, over what they asked for. */
export function satisfactionOf(network: Network): number {
  return 1 - ratio(amountOf(network.unmet), amountOf(network.demand));
}

export function fillOf(cell: Cell, tick: bigint): number {
  const [gauge] = gaugesOf(cell, tick);
  return gauge ? ratio(gauge.level, gauge.capacity) : 0;
}

/** Whether a conduit has a link or a contact at that face. */
export function connects(mirror: Mirror, { at, block, type }: Cell, face: FaceName): boolean {
  const other = mirror.blockAt(beside(at, face));
  if (!other) return false;
  const ports = mirror.content.types[other.type]?.ports ?? [];
  return ports.some(
    ({ resource, use }) =>
      resource === type.ports[0]?.resource &&
      ((use !== Use.PRODUCES && mayGive(block, face, other)) ||
        (use !== Use.CONSUMES && mayTake(block, face, other))),
  );
}

/** A conduit of each network that a cell is in or has a contact with. */
export function conduitsAt(mirror: Mirror, cell: Cell): Cell[] {
  if (cell.network) return [cell];
  const conduits = new Map<bigint, Cell>();
  for (const at of pointsIn(bodyOf(cell))) {
    for (const face of faceNames) {
      const other = mirror.cellAt(beside(at, face));
      if (other?.network && connects(mirror, other, faces[face].opposite))
        conduits.set(other.network.id, other);
    }
  }
  for (const pole of polesServing(mirror, cell)) {
    if (pole.network) conduits.set(pole.network.id, pole);
  }
  return [...conduits.values()];
}
