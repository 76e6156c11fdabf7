// Edits that have more to them than being sent.
import type { Game } from "../game";
import { counted } from "../ui/text";
import { Kind } from "../world/content";
import { type Box, formatPoint, sizeOf } from "../world/geometry";
import { clipboardName, type Hand, type Plan, type Tool } from "./plan";

export function pickTool(game: Game, tool: Tool): void {
  const { hand, mirror } = game;
  if (tool === "paste" && !hand.blueprint) {
    game.tell("Copy something first, or pick a blueprint");
  } else {
    const type = hand.type ?? mirror.content.types.find(({ kind }) => kind === Kind.CONDUIT);
    game.hold({ tool, type });
  }
}

export function turn(game: Game): void {
  game.hold({ quarterTurns: (game.hand.quarterTurns + 1) % 4 });
}

export function holdBlueprint(game: Game, blueprint: Hand["blueprint"]): void {
  game.hold({ tool: "paste", blueprint, quarterTurns: 0, mirrored: false });
}

function isEmpty({ mirror }: Game, box: Box): boolean {
  for (let y = box.low.y; y <= box.high.y; y++) {
    if (mirror.cellsIn(box, y).length > 0) return false;
  }
  return true;
}

export async function carryOut(game: Game, { edit, box }: Plan): Promise<void> {
  if (edit?.edit?.case === "copy" && isEmpty(game, box)) {
    game.complain("there is nothing to copy there");
    return;
  }
  const result = edit && (await game.edit(edit));
  if (!result || edit.edit?.case !== "copy") return;
  game.tell(`Copied ${counted(result.changed ?? 0, "block")}`);
  holdBlueprint(game, { name: clipboardName, size: sizeOf(box) });
}

export async function stepHistory(game: Game, step: "undo" | "redo"): Promise<void> {
  const result = await game.edit({ edit: { case: step, value: {} } });
  if (!result) return;
  const done = `${step === "undo" ? "Undid" : "Redid"} ${counted(result.changed ?? 0, "block")}`;
  const first = result.skippedAt?.[0];
  game.tell(
    first
      ? `${done}, and left ${result.skipped ?? 0} that others have changed, as at ${formatPoint(first)}`
      : done,
  );
}
