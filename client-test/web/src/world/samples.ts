// Lays a network's samples out in time, with gaps where nothing is known.
import {
  type History,
  type History_Sample as Sample,
  HistoryQuery_Step as Step,
} from "busbar/protocol";

const slots = 60;
const ticksPerSecond = 20;
const secondsOf = { [Step.SECOND]: 1, [Step.MINUTE]: 60, [Step.HOUR]: 3600 };

export interface Timeline {
  /** Before the newest sample. They rise to 0. */
  readonly seconds: number[];
  readonly samples: (Sample | undefined)[];
}

/** A step in which the network was formed has a mean that is too low, so it is left out too. */
export function timelineOf(history: History | undefined, step: Step): Timeline {
  const stepTicks = BigInt(secondsOf[step] * ticksPerSecond);
  const known = history?.samples.filter(({ tick }) => tick - stepTicks >= history.formedAt) ?? [];
  const back = Array.from({ length: slots + 1 }, (_, i) => slots - i);
  return {
    seconds: back.map((steps) => 0 - steps * secondsOf[step]),
    samples: back.map((steps) => known[known.length - 1 - steps]),
  };
}
