// Edits that have more to them than being sent.
import type { Box, EditFields } from "busbar";

import type { Game } from "../game";
import { counted, countedChanges } from "../ui/text";
import { Kind } from "../world/content";
import { formatPoint, sizeOf } from "../world/geometry";
import { cutOut } from "./moving";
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

/** Tells the player if it is. */
function isEmpty(game: Game, box: Box, verb: string): boolean {
  if (game.mirror.cellsIn(box).length > 0) return false;
  game.complain(`there is nothing to ${verb} there`);
  return true;
}

async function copy(game: Game, edit: EditFields, box: Box): Promise<void> {
  const result = !isEmpty(game, box, "copy") && (await game.edit(edit));
  if (!result) return;
  game.tell(`Copied ${countedChanges(result)}`);
  holdBlueprint(game, { name: clipboardName, size: sizeOf(box) });
}

function cut(game: Game, box: Box): void {
  if (!isEmpty(game, box, "move")) game.hold({ cut: cutOut(game.mirror, box, game.camera.y) });
}

/** After a refusal the selection stays in the hand, for another try. */
async function move(game: Game, edit: EditFields): Promise<void> {
  const result = await game.edit(edit);
  if (!result) return;
  game.tell(`Moved ${counted(result.changed, "block")}`);
  game.hold({ cut: undefined });
}

export async function carryOut(game: Game, { edit, followUp, box }: Plan): Promise<void> {
  const { tool } = game.hand;
  if (!edit) {
    if (tool === "move") cut(game, box);
  } else if (tool === "copy") await copy(game, edit, box);
  else if (tool === "move") await move(game, edit);
  else await game.edit(edit, ...(followUp ? [followUp] : []));
}

export async function stepHistory(game: Game, step: "undo" | "redo"): Promise<void> {
  const result = await game.edit({ edit: { case: step, value: {} } });
  if (!result) return;
  const done = `${step === "undo" ? "Undid" : "Redid"} ${countedChanges(result)}`;
  const first = result.skippedAt[0];
  game.tell(
    first
      ? `${done}, and left ${result.skipped} that others have changed, as at ${formatPoint(first)}`
      : done,
  );
}
