import UPlot from "uplot";

import { element } from "../ui/dom";
import { formatDuration } from "../ui/text";
import { colours, fontFamily } from "./pen";

export interface Line {
  readonly name: string;
  readonly colour: string;
  /** They tell two lines apart where their colours don't. */
  readonly dashes?: readonly number[];
}

export interface Plot {
  /** Of each sample, before now. They rise to 0. */
  readonly seconds: readonly number[];
  /** For each line, in thousandths. A sample that is not known is null, and leaves a gap. */
  readonly values: readonly (readonly (number | null)[])[];
  /** Writes a value with its unit. */
  readonly format: (thousandths: number) => string;
}

const axis = {
  stroke: colours.muted,
  font: `10px ${fontFamily}`,
  grid: { stroke: colours.chunkGrid, width: 1 },
  ticks: { show: false },
};

/** The least of 1, 2, 4, 6, 8 or 10 times a power of ten that is at least the value. */
function roundCeiling(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 4, 6, 8].find((step) => step * power >= value) ?? 10);
}

/** What a line shows, for those who cannot see it. */
function describe({ name }: Line, values: readonly (number | null)[], plot: Plot): string {
  const first = values.findIndex((value) => value !== null);
  const [from, to] = [values[first], values.at(-1)].map((value) => plot.format(value ?? 0));
  const ago = formatDuration(-(plot.seconds[first] ?? 0));
  return first < 0 ? "" : `${name} went from ${from ?? ""} to ${to ?? ""} in ${ago}.`;
}

/** Some lines over time, with the present at the right edge. */
export class Chart {
  readonly root = element("div.chart", { role: "img" });
  private readonly chart: UPlot;
  private shown: Plot | undefined;

  constructor(
    private readonly lines: readonly Line[],
    private readonly height: number,
  ) {
    const options: UPlot.Options = {
      width: 0,
      height,
      padding: [8, 14, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: () => [this.shown?.seconds[0] ?? -1, 0] },
        y: { range: (_, _least, most) => [0, roundCeiling(Math.max(most, 1000))] },
      },
      axes: [
        {
          ...axis,
          size: 20,
          splits: (_, _axis, least) => [least, (least * 2) / 3, least / 3, 0],
          values: (_, times) => times.map((time) => (time ? `−${formatDuration(-time)}` : "now")),
        },
        {
          ...axis,
          size: 64,
          splits: (_, _axis, _least, most) => [0, most / 2, most],
          values: (_, values) => values.map((value) => this.shown?.format(value) ?? ""),
        },
      ],
      series: [
        {},
        ...lines.map(({ colour, dashes }) => ({
          stroke: colour,
          fill: `${colour}12`,
          width: 2,
          dash: dashes && [...dashes],
          points: { show: false },
        })),
      ],
    };
    this.chart = new UPlot(options, [[], ...lines.map(() => [])], this.root);
  }

  show(plot: Plot): void {
    const width = this.root.clientWidth;
    if (width !== this.chart.width) this.chart.setSize({ width, height: this.height });
    if (plot === this.shown) return;
    this.shown = plot;
    this.chart.setData([[...plot.seconds], ...plot.values.map((line) => [...line])]);
    const told = this.lines.map((line, i) => describe(line, plot.values[i] ?? [], plot));
    this.root.setAttribute("aria-label", told.join(" ").trim() || "Nothing is known yet.");
  }
}
