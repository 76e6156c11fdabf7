// How each overlay colours a cell, and the figure that says the same without colour.
import { amountOf, type Cell } from "busbar";
import type { Network } from "busbar/protocol";

import type { Overlay } from "../game";
import { formatPercent, plainAmount } from "../world/amounts";
import { Kind } from "../world/content";
import { efficiencyOf, fillOf, loadOf } from "../world/readings";
import { distinctColour } from "./glyphs";
import { colours } from "./pen";
import { coloured } from "./sprites";

export interface Tint {
  readonly colour: string;
  readonly activity: number;
  readonly figure?: string;
}

const muted: Tint = { colour: colours.idle, activity: 0 };

export const legends: Record<Overlay, readonly (readonly [colour: string, meaning: string])[]> = {
  blocks: [],
  network: [],
  load: [
    [colours.good, "under 80% of supply"],
    [colours.warning, "up to 100%"],
    [colours.bad, "more is asked than there is"],
    [colours.dormant, "no consumer asks"],
  ],
  efficiency: [
    [colours.good, "100%"],
    [colours.warning, "half or more"],
    [colours.bad, "less"],
  ],
};

function activityOf(cell: Cell, tick: bigint): number {
  if (cell.type.kind === Kind.STORAGE) return cell.block.disabled ? 0 : 1;
  if (!cell.network) return efficiencyOf(cell);
  if (amountOf(cell.network.flow) > 0n) return 1;
  return fillOf(cell, tick) > 0 ? 0.5 : 0;
}

function loadTint(network: Network): Tint {
  const load = loadOf(network);
  if (load === 0) return muted;
  return {
    colour: load > 1 ? colours.bad : load >= 0.8 ? colours.warning : colours.good,
    activity: 1,
    figure: Number.isFinite(load) ? formatPercent(load) : "no supply",
  };
}

function efficiencyTint(efficiency: number): Tint {
  return {
    colour: efficiency === 1 ? colours.good : efficiency >= 0.5 ? colours.warning : colours.bad,
    activity: coloured,
    figure: efficiency < 1 ? formatPercent(efficiency) : undefined,
  };
}

export function tintOf(overlay: Overlay, cell: Cell, ownColour: string, tick: bigint): Tint {
  const { network, machine, type } = cell;
  switch (overlay) {
    case "blocks":
      return { colour: ownColour, activity: activityOf(cell, tick) };
    case "network":
      if (!network) return muted;
      return { colour: distinctColour(Number(network.id)), activity: 1, figure: `#${network.id}` };
    case "load":
      if (network) return loadTint(network);
      if (!machine || machine.load === 1000) return muted;
      return { ...muted, figure: `×${plainAmount(BigInt(machine.load))}` };
    case "efficiency":
      if (!machine || type.kind === Kind.STORAGE || type.surplus) return muted;
      return efficiencyTint(efficiencyOf(cell));
  }
}
