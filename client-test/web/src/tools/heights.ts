// A route may leave the height that the player looks at. This tells of it, and keeps it in a copy.
import type { Box, Mirror } from "busbar";
import { Area_Shape as Shape, type Preview } from "busbar/protocol";

import { cellsAtHeight } from "../world/cells";
import { connects } from "../world/readings";
import type { Plan } from "./plan";

/** As far as the server lets a route stray. */
const maxDetourBlocks = 16;

export function isRoute({ edit }: Plan): boolean {
  return edit?.edit?.case === "place" && edit.edit.value.area?.shape === Shape.ROUTE;
}

/** A sentence on where a route goes under or over, if it does. */
export function detourOf(plan: Plan, preview: Preview | undefined): string | undefined {
  if (!preview || !isRoute(plan)) return undefined;
  const heights = preview.cells.flatMap(({ position }) => position?.y ?? []);
  const [lowest, highest] = [Math.min(...heights), Math.max(...heights)];
  const ways = [
    lowest < plan.box.low.y && `under, at height ${lowest}`,
    highest > plan.box.high.y && `over, at height ${highest}`,
  ].filter(Boolean);
  return ways.length > 0 ? `It goes ${ways.join(", and ")}` : undefined;
}

/** Grows a selection by each height that has nothing but conduits there, and is joined to it. */
export function withDetours(mirror: Mirror, box: Box): Box {
  const edge = (start: number, step: 1 | -1): number => {
    const isDetour = (y: number): boolean => {
      const cells = cellsAtHeight(mirror, box, y);
      const conduits = cells.filter(({ network }) => network);
      return (
        !cells.some(({ machine }) => machine) &&
        conduits.some((cell) => connects(mirror, cell, step > 0 ? "down" : "up"))
      );
    };
    let y = start;
    while (Math.abs(y - start) < maxDetourBlocks && isDetour(y + step)) y += step;
    return y;
  };
  return {
    low: { ...box.low, y: edge(box.low.y, -1) },
    high: { ...box.high, y: edge(box.high.y, 1) },
  };
}
