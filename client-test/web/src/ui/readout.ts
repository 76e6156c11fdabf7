// A cell's figures, as the tooltip and the side panel both show them.
import { portrait } from "../view/sprites";
import { formatAmount, formatPercent, ratio } from "../world/amounts";
import { Kind, type Port, resourceName, titleOf, unitOf, Use } from "../world/content";
import { formatPoint } from "../world/geometry";
import type { Cell, Mirror } from "../world/mirror";
import { efficiencyOf, gaugesOf, isStarved } from "../world/readings";
import { div, element, render, span } from "./dom";
import { counted } from "./text";

interface Row {
  readonly name: string;
  readonly value: string;
  readonly fraction?: number;
}

function directionOf({ use }: Port, flow: bigint): string {
  if (use === Use.CONSUMES || flow < 0n) return " in";
  return use === Use.PRODUCES || (use === Use.STORES && flow > 0n) ? " out" : "";
}

function rowsOf(mirror: Mirror, cell: Cell): Row[] {
  const { content, tick } = mirror;
  const { network, machine, type } = cell;
  const rows = gaugesOf(cell, tick).flatMap(({ port, flow, level, capacity }): Row[] => {
    const unit = unitOf(content, port);
    const subject = type.ports.length > 1 ? titleOf(resourceName(content, port)) : "Flow";
    const flowRow = {
      name: subject + directionOf(port, flow),
      value: `${formatAmount(flow < 0n ? -flow : flow)} ${unit}/t`,
    };
    const levelRow = {
      name: network ? "Pool" : type.kind === Kind.STORAGE ? "Stored" : "Tank",
      value: `${formatAmount(level)} / ${formatAmount(capacity)} ${unit}`,
      fraction: ratio(level, capacity),
    };
    return capacity > 0n ? [flowRow, levelRow] : [flowRow];
  });
  if (network) rows.push({ name: `Network #${network.id}`, value: counted(network.size, "block") });
  if (machine && type.kind !== Kind.STORAGE) {
    const fraction = efficiencyOf(cell);
    rows.push({ name: "Efficiency", value: formatPercent(fraction), fraction });
  }
  return rows;
}

export function row({ name, value, fraction }: Row): HTMLElement {
  const meter = fraction !== undefined && element("progress", { value: fraction, ariaLabel: name });
  return div("row", span("muted", name), " ", span("", value), meter);
}

export function showReadout(parent: Element, mirror: Mirror, cell: Cell): void {
  const { at, type, block } = cell;
  const rows = rowsOf(mirror, cell);
  const state = block.disabled ? "Off" : isStarved(cell, mirror.tick) ? "Starved" : undefined;
  render(parent, [type.name, at, state, rows], () => [
    div(
      "heading",
      portrait(mirror.content, type, 32),
      div("", element("strong", {}, titleOf(type.name)), div("muted", formatPoint(at))),
      state && span("badge", state),
    ),
    ...rows.map(row),
  ]);
}
