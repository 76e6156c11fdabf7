// Cuts a selection, and plans its move. The world stays as it is until the move is made.
import type { Box, Mirror, Point } from "busbar";

import { bodyOf } from "../world/cells";
import { add, boxAround, same, sizeOf, subtract } from "../world/geometry";
import type { Plan } from "./plan";

export interface Cut {
  readonly box: Box;
  /** The block of it that stays under the pointer. */
  readonly grip: Point;
}

/** The server would grow the box likewise, and the ghost must show what will move. */
export function withWholeMachines(mirror: Mirror, box: Box): Box {
  const whole = mirror.cellsIn(box).map(bodyOf).reduce(boxAround, box);
  return same(sizeOf(whole), sizeOf(box)) ? box : withWholeMachines(mirror, whole);
}

/** It is held by its middle, at the `height` that the player looks at. */
export function cutOut(mirror: Mirror, selection: Box, height: number): Cut {
  const box = withWholeMachines(mirror, selection);
  const { low, high } = box;
  return { box, grip: { x: (low.x + high.x) >> 1, y: height, z: (low.z + high.z) >> 1 } };
}

export function planMove({ box: { low, high }, grip }: Cut, at: Point): Plan {
  const shift = subtract(at, grip);
  const box = { low: add(low, shift), high: add(high, shift) };
  const move = { to: high, destination: box.low };
  return { box, edit: { position: low, edit: { case: "move", value: move } } };
}
