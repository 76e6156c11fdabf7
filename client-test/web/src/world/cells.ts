import type { Box, Cell, Mirror } from "busbar";

/** The blocks that a cell's machine takes up, or the cell alone. */
export function bodyOf({ at, machine }: Pick<Cell, "at" | "machine">): Box {
  return { low: machine?.body?.low ?? at, high: machine?.body?.high ?? at };
}

/** The cells of an area at one height, whatever the area's own heights are. */
export function cellsAtHeight(mirror: Mirror, { low, high }: Box, y: number): Cell[] {
  return mirror.cellsIn({ low: { ...low, y }, high: { ...high, y } });
}
