// Starting a machine at one level and stopping it at another. That takes two triggers, as each has
// one command, and they are told by their names: NAME-start and NAME-stop.
import { formatPoint, parsePoint } from "../world/geometry";

export interface TwoLevels {
  /** "X Y Z PROPERTY". */
  readonly watch: string;
  readonly start: string;
  readonly stop: string;
  /** "X Y Z". */
  readonly machine: string;
}

export interface TriggerText {
  readonly name: string;
  readonly text: string;
}

/** A start below the stop fills something, and one above it drains something. */
export function triggersFor(name: string, levels: TwoLevels): TriggerText[] {
  const { watch, start, stop } = levels;
  const place = parsePoint(levels.machine);
  if (!place) throw new Error("give the machine's place as X Y Z, or click it on the map");
  if (watch.split(/\s+/).length !== 4) throw new Error("give what to watch as X Y Z PROPERTY");
  const machine = formatPoint(place);
  const gap = Number(stop) - Number(start);
  if (Number.isNaN(gap)) throw new Error("the two levels must be numbers, such as 0.2 and 0.9");
  if (gap === 0) throw new Error("the two levels must differ");
  const starts = `${watch} ${gap > 0 ? "<" : ">"} ${start}`;
  const stops = `${watch} ${gap > 0 ? ">=" : "<="} ${stop}`;
  return [
    { name: `${name}-start`, text: `when ${starts} do set ${machine} enabled true` },
    { name: `${name}-stop`, text: `when ${stops} do set ${machine} enabled false` },
  ];
}

/** The levels of which `triggersFor` makes just these two. */
export function levelsOf(first: TriggerText, second: TriggerText): TwoLevels | undefined {
  const pattern = /^when (.+) [<>]=? (-?[\d.]+) do set (.+) enabled \w+$/;
  const [, watch = "", start = "", machine = ""] = pattern.exec(first.text) ?? [];
  const [, , stop = ""] = pattern.exec(second.text) ?? [];
  const levels = { watch, start, stop, machine };
  const wordsOf = (triggers: TriggerText[]): string =>
    JSON.stringify(triggers.map(({ name, text }) => [name, text]));
  try {
    const made = triggersFor(pairName(first), levels);
    return wordsOf(made) === wordsOf([first, second]) ? levels : undefined;
  } catch {
    return undefined;
  }
}

export function pairName({ name }: TriggerText): string {
  return name.replace(/-(start|stop)$/, "");
}
