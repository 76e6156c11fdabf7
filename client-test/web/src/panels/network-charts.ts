import { amountOf, type Cell } from "busbar";
import {
  type History_Sample as Sample,
  HistoryQuery_Step as Step,
  type Machine_Port as Store,
} from "busbar/protocol";

import type { Game } from "../game";
import { button, div, element, render, setPressed, span } from "../ui/dom";
import { drawChart } from "../view/chart";
import { colours } from "../view/pen";
import { shortAmount } from "../world/amounts";
import { resourceName, titleOf, unitOf } from "../world/content";
import { conduitsAt, gaugesOf } from "../world/readings";
import { heldBy, levelsAt, storesOn } from "../world/stores";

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

interface History {
  readonly network?: bigint;
  readonly samples: Sample[];
  readonly stores: Store[];
  /** Of the stores, by the ticks of the last samples. */
  readonly levels: ReadonlyMap<bigint, bigint>;
}

const noHistory: History = { samples: [], stores: [], levels: new Map() };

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
  private history = noHistory;

  constructor(private readonly game: Game) {}

  async poll(): Promise<void> {
    const [conduit] = this.conduits();
    if (!conduit) return;
    const history = await this.game.query("history", { position: conduit.at, step: this.step });
    const { mirror } = this.game;
    const network = conduit.network?.id;
    const samples = history?.samples ?? [];
    const stores = storesOn(mirror, conduit);
    const ticks = samples.map(({ tick }) => tick);
    const levels = levelsAt(stores, ticks, this.historyOf(network).levels);
    this.history = { network, samples, stores, levels };
    this.game.changed();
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
    const rates = rateLines.map(({ field }) => shortAmount(amountOf(network[field])));
    render(this.rateKey, [rates, unit], () => [
      ...rateLines.map(({ field }, i) => span(field, `${titleOf(field)} `, rates[i])),
      div("muted", `${unit}/t`),
    ]);
    this.note.hidden = amountOf(network.flow) <= amountOf(network.supply);
    const history = this.historyOf(network.id);
    const room = history.stores.reduce((sum, { capacity }) => sum + capacity, 0n);
    const pool = `${shortAmount(gauge.level)} / ${shortAmount(gauge.capacity)}`;
    const stores = `${shortAmount(heldBy(history.stores, tick))} / ${shortAmount(room)}`;
    render(this.poolKey, [pool, stores, unit], () => [
      span("pool", "Pool ", pool),
      room > 0n && span("stores", "Stores ", stores),
      div("muted", unit),
    ]);
    this.draw(history);
  }

  private historyOf(network: bigint | undefined): History {
    return this.history.network === network ? this.history : noHistory;
  }

  private draw({ samples, stores, levels }: History): void {
    const valuesOf = (field: "supply" | "demand" | "flow" | "pool"): number[] =>
      samples.map((each) => Number(amountOf(each[field])));
    drawChart(
      this.rates,
      rateLines.map((line) => ({ ...line, values: valuesOf(line.field) })),
    );
    drawChart(this.pool, [
      { colour: colours.accent, dashes: [5, 3], values: valuesOf("pool") },
      { colour: colours.good, values: stores.length > 0 ? [...levels.values()].map(Number) : [] },
    ]);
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
