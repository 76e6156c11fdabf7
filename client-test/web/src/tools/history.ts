// Undo and redo, with a word on what they did and where.
import type { Box, Mirror, Point } from "busbar";

import type { Game } from "../game";
import { countedChanges } from "../ui/text";
import { Kind } from "../world/content";
import { boxAround, formatPoint } from "../world/geometry";
import { gaugesOf } from "../world/readings";

function boxOf(points: Point[]): Box | undefined {
  const boxes = points.map((at) => ({ low: at, high: at }));
  return boxes.length > 0 ? boxes.reduce(boxAround) : undefined;
}

function holdsNothing(mirror: Mirror, at: Point): boolean {
  const cell = mirror.cellAt(at);
  if (cell?.type.kind !== Kind.STORAGE && cell?.type.kind !== Kind.CONVERTER) return false;
  return gaugesOf(cell, mirror.tick).every(({ level }) => level === 0n);
}

export async function stepHistory(game: Game, step: "undo" | "redo"): Promise<void> {
  const { mirror } = game;
  const edit = { edit: { case: step, value: {} } } as const;
  // The result names no place. A preview that goes just ahead of it does, at no round trip.
  const [preview, result] = await Promise.all([game.query("preview", { edit }), game.edit(edit)]);
  if (!result) return;
  const cells = preview?.cells ?? [];
  const written = cells.flatMap(({ position }) => position ?? []);
  const ends = (preview?.links ?? []).flatMap(({ a, b }) => (a && b ? [a, b] : []));
  const [skipped] = result.skippedAt;
  const isEmpty = step === "undo" && written.some((at) => holdsNothing(mirror, at));
  const parts = [
    `${step === "undo" ? "Undid" : "Redid"} ${countedChanges(result)}`,
    skipped &&
      `, and left ${result.skipped} that others have changed, as at ${formatPoint(skipped)}`,
    isEmpty && ". Machines there are empty, so they may need starting",
  ];
  game.tell(parts.filter(Boolean).join(""), boxOf(written) ?? boxOf(ends));
}
