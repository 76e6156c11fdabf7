import { type History_Sample as Sample, HistoryQuery_Step as Step } from "busbar/v1/protocol_pb";

import type { Game } from "../game";
import { button, div, element, render, setPressed, span } from "../ui/dom";
import { drawChart } from "../view/chart";
import { colours } from "../view/pen";
import { amountOf, shortAmount } from "../world/amounts";
import { resourceName, titleOf, unitOf } from "../world/content";
import { beside, faceNames, faces, pointsIn } from "../world/geometry";
import { bodyOf, type Cell, type Mirror } from "../world/mirror";
import { connects, gaugesOf } from "../world/readings";

/** Sixty samples of each step make the span. */
const spans = [
  [Step.SECOND, "1 min"],
  [Step.MINUTE, "1 h"],
  [Step.HOUR, "60 h"],
] as const;

const rateLines = [
  { field: "supply", colour: colours.good },
  { field: "demand", colour: colours.warning, dashes: [5, 3] },
  { field: "flow", colour: colours.text, dashes: [2, 2] },
] as const;

/** A conduit of each network that a cell is in or has a contact with. */
function conduitsAt(mirror: Mirror, cell: Cell): Cell[] {
  if (cell.network) return [cell];
  const conduits = new Map<bigint, Cell>();
  for (const at of pointsIn(bodyOf(cell))) {
    for (const face of faceNames) {
      const other = mirror.cellAt(beside(at, face));
      if (other?.network && connects(mirror, other, faces[face].opposite))
        conduits.set(other.network.id, other);
    }
  }
  return [...conduits.values()];
}

/** The supply, demand and storage of a network at the selected block. */
export class NetworkCharts {
  private readonly heading = div("heading");
  private readonly rateKey = div("key");
  private readonly note = element(
    "p.muted.note",
    {},
    "Flow beyond supply is from stores or other networks.",
  );
  private readonly poolKey = div("key");
  private readonly rates = element("canvas.chart", { role: "img", ariaLabel: "Supply and demand" });
  private readonly pool = element("canvas.chart.short", { role: "img", ariaLabel: "Storage" });
  readonly root = div(
    "charts",
    this.heading,
    this.rateKey,
    this.rates,
    this.note,
    this.poolKey,
    this.pool,
  );
  private step = Step.SECOND;
  private chosen: bigint | undefined;
  private history: { network?: bigint; samples: Sample[] } = { samples: [] };

  constructor(private readonly game: Game) {}

  async poll(): Promise<void> {
    const [conduit] = this.conduits();
    if (!conduit) return;
    const result = await this.game.ask({
      case: "history",
      value: { position: conduit.at, step: this.step },
    });
    this.history = {
      network: conduit.network?.id,
      samples: result.case === "history" ? result.value.samples : [],
    };
    this.game.changed();
  }

  refresh(): void {
    const { content, tick } = this.game.mirror;
    const [conduit, all] = this.conduits();
    const [gauge] = conduit ? gaugesOf(conduit, tick) : [];
    const network = conduit?.network;
    this.root.hidden = !network;
    if (!network || !gauge) return;

    const name = `${titleOf(resourceName(content, gauge.port))} network`;
    const next = (all[all.indexOf(conduit) + 1] ?? all[0])?.network?.id;
    render(this.heading, [name, this.step, next, all.length], () => [
      element("h3", {}, name),
      all.length > 1 &&
        element("button.link", { onclick: () => this.choose(this.step, next) }, "Next"),
      div("segments", ...spans.map(([step, text]) => this.spanButton(step, text))),
    ]);
    const unit = unitOf(content, gauge.port);
    const rates = rateLines.map(({ field }) => shortAmount(amountOf(network[field])));
    render(this.rateKey, [rates, unit], () => [
      ...rateLines.map(({ field }, i) => span(field, `${titleOf(field)} `, rates[i])),
      div("muted", `${unit}/t`),
    ]);
    this.note.hidden = amountOf(network.flow) <= amountOf(network.supply);
    const stored = `${shortAmount(gauge.level)} / ${shortAmount(gauge.capacity)} ${unit}`;
    render(this.poolKey, stored, () => [span("stored", "Stored ", stored)]);
    this.draw(this.history.network === network.id ? this.history.samples : [], gauge.capacity);
  }

  private draw(samples: Sample[], capacity: bigint): void {
    const valuesOf = (field: "supply" | "demand" | "flow" | "pool"): number[] =>
      samples.map((each) => Number(amountOf(each[field])));
    drawChart(
      this.rates,
      rateLines.map((line) => ({ ...line, values: valuesOf(line.field) })),
    );
    drawChart(this.pool, [{ colour: colours.accent, values: valuesOf("pool") }], Number(capacity));
  }

  private conduits(): [shown: Cell | undefined, all: Cell[]] {
    const { mirror, selected } = this.game;
    const cell = selected && mirror.cellAt(selected);
    const all = cell ? conduitsAt(mirror, cell) : [];
    return [all.find(({ network }) => network?.id === this.chosen) ?? all[0], all];
  }

  private spanButton(step: Step, text: string): HTMLElement {
    const control = button(() => this.choose(step, this.chosen), text);
    setPressed(control, step === this.step);
    return control;
  }

  private choose(step: Step, network: bigint | undefined): Promise<void> {
    [this.step, this.chosen] = [step, network];
    return this.poll();
  }
}
