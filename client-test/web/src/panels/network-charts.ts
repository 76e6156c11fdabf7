import { amountOf, type Cell, levelAt } from "busbar";
import { type History, HistoryQuery_Step as Step } from "busbar/protocol";

import type { Game } from "../game";
import { button, div, element, render, setPressed, span } from "../ui/dom";
import { Chart, type Plot } from "../view/chart";
import { colours } from "../view/pen";
import { formatFill, formatQuantity, formatRate } from "../world/amounts";
import { resourceName, titleOf, unitOf } from "../world/content";
import { conduitsAt, gaugesOf } from "../world/readings";
import { timelineOf } from "../world/samples";

/** Sixty samples of each step make the span. */
const spans = [
  [Step.SECOND, "1 min"],
  [Step.MINUTE, "1 h"],
  [Step.HOUR, "60 h"],
] as const;

const rateLines = [
  { field: "supply", name: "Supply", colour: colours.good },
  { field: "demand", name: "Demand", colour: colours.warning, dashes: [5, 3] },
  { field: "flow", name: "Flow", colour: colours.text, dashes: [2, 2] },
] as const;

const levelLines = [
  { name: "Pool", colour: colours.accent, dashes: [5, 3] },
  { name: "Stores", colour: colours.good },
] as const;

interface Past {
  readonly network?: bigint;
  readonly history?: History;
  readonly rates: Plot;
  readonly levels: Plot;
}

function pastOf(step: Step, unit: string, network?: bigint, history?: History): Past {
  const { seconds, samples } = timelineOf(history, step);
  const valuesOf = (field: "supply" | "demand" | "flow" | "pool" | "stored"): (number | null)[] =>
    samples.map((sample) => (sample ? Number(amountOf(sample[field])) : null));
  const stored = valuesOf("stored");
  const hasStores = history?.storageCapacity !== undefined || stored.some(Boolean);
  return {
    network,
    history,
    rates: {
      seconds,
      values: rateLines.map(({ field }) => valuesOf(field)),
      format: (value) => formatRate(value, unit, "short"),
    },
    levels: {
      seconds,
      values: [valuesOf("pool"), hasStores ? stored : stored.map(() => null)],
      format: (value) => formatQuantity(value, unit, "short"),
    },
  };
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
  private readonly levelKey = div("key");
  private readonly rates = new Chart(rateLines, 104);
  private readonly levels = new Chart(levelLines, 84);
  readonly root = div(
    "charts",
    this.heading,
    this.rateKey,
    this.rates.root,
    this.note,
    this.levelKey,
    this.levels.root,
  );
  private step = Step.SECOND;
  private chosen: bigint | undefined;
  private past = pastOf(this.step, "");

  constructor(private readonly game: Game) {}

  async poll(): Promise<void> {
    const { game, step } = this;
    const [conduit] = this.conduits();
    const port = conduit?.type.ports[0];
    const history = port && (await game.query("history", { position: conduit.at, step }));
    if (!history || step !== this.step) return;
    this.past = pastOf(step, unitOf(game.mirror.content, port), conduit.network?.id, history);
    game.changed();
  }

  refresh(): void {
    const { content, estimatedTick: tick } = this.game.mirror;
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
    const rates = rateLines.map(({ field }) => formatRate(amountOf(network[field]), unit, "short"));
    render(this.rateKey, rates, () =>
      rateLines.map(({ field, name }, i) => span(field, `${name} `, rates[i])),
    );
    this.note.hidden = amountOf(network.flow) <= amountOf(network.supply);

    if (this.past.network !== network.id) this.past = pastOf(this.step, unit, network.id);
    const { history } = this.past;
    const room = amountOf(history?.storageCapacity);
    const pool = formatFill(gauge.level, gauge.capacity, unit, "short");
    const stores = formatFill(levelAt(history?.stored, tick, room), room, unit, "short");
    render(this.levelKey, [pool, stores], () => [
      span("pool", "Pool ", pool),
      room > 0n && span("stores", "Stores ", stores),
    ]);
    this.rates.show(this.past.rates);
    this.levels.show(this.past.levels);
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
