// A cell's figures, as the tooltip and the side panel both show them.
import { amountOf, type Cell, type Mirror, type Point } from "busbar";
import type { Network } from "busbar/protocol";

import { portrait } from "../view/sprites";
import { formatFill, formatPercent, formatRate, ratio } from "../world/amounts";
import { Kind, type Port, resourceName, titleOf, unitOf, Use } from "../world/content";
import { formatPoint } from "../world/geometry";
import { maxLinks, takesLinks } from "../world/poles";
import { efficiencyOf, gaugesOf, isStarved, satisfactionOf } from "../world/readings";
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

function networkRows(network: Network, unit: string): Row[] {
  const fraction = satisfactionOf(network);
  return [
    { name: "Supply", value: formatRate(amountOf(network.supply), unit) },
    { name: "Demand", value: formatRate(amountOf(network.demand), unit) },
    { name: "Satisfaction", value: formatPercent(fraction), fraction },
    { name: `Network #${network.id}`, value: counted(network.size, "block") },
  ];
}

function rowsOf(mirror: Mirror, cell: Cell): Row[] {
  const { content, estimatedTick: tick } = mirror;
  const { network, machine, type } = cell;
  const rows = gaugesOf(cell, tick).flatMap(({ port, flow, level, capacity }): Row[] => {
    const unit = unitOf(content, port);
    const subject = type.ports.length > 1 ? titleOf(resourceName(content, port)) : "Flow";
    const flowRow = {
      name: subject + directionOf(port, flow),
      value: formatRate(flow < 0n ? -flow : flow, unit),
    };
    const levelRow = {
      name: network ? "Pool" : type.kind === Kind.STORAGE ? "Stored" : "Tank",
      value: formatFill(level, capacity, unit),
      fraction: ratio(level, capacity),
    };
    return capacity > 0n ? [flowRow, levelRow] : [flowRow];
  });
  const [port] = type.ports;
  if (network && port) rows.push(...networkRows(network, unitOf(content, port)));
  if (takesLinks(cell))
    rows.push({ name: "Links", value: `${cell.farEnds.length} of ${maxLinks}` });
  if (machine && type.kind !== Kind.STORAGE) {
    const fraction = efficiencyOf(cell);
    rows.push({
      name: type.surplus ? "In use" : "Efficiency",
      value: formatPercent(fraction),
      fraction,
    });
  }
  return rows;
}

export function row({ name, value, fraction }: Row): HTMLElement {
  const meter = fraction !== undefined && element("progress", { value: fraction, ariaLabel: name });
  return div("row", span("muted", name), " ", span("", value), meter);
}

function stateOf(mirror: Mirror, cell: Cell): string | undefined {
  if (cell.block.disabled) return "Off";
  return isStarved(cell, mirror.estimatedTick) ? "Starved" : undefined;
}

/** "Lamp, starved, at 3 0 0". It has no figure that runs, as each change is read out. */
export function spokenName(mirror: Mirror, at: Point): string {
  const cell = mirror.cellAt(at);
  const state = cell && stateOf(mirror, cell)?.toLowerCase();
  return [titleOf(cell?.type.name ?? "air"), state, `at ${formatPoint(at)}`]
    .filter(Boolean)
    .join(", ");
}

export function showReadout(
  parent: Element,
  mirror: Mirror,
  cell: Cell,
  { pointsToCause = false } = {},
): void {
  const { at, type } = cell;
  const rows = rowsOf(mirror, cell);
  const state = stateOf(mirror, cell);
  render(parent, [type.name, at, state, rows], () => [
    div(
      "heading",
      portrait(mirror.content, type, 32),
      div("", element("strong", {}, titleOf(type.name)), div("muted", formatPoint(at))),
      state && span("badge", state),
    ),
    ...rows.map(row),
    pointsToCause && state === "Starved" && div("row muted", "Click it for the cause and the cure"),
  ]);
}
