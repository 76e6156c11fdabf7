// Edits that have more to them than being sent.
import type { Box, EditFields } from "busbar";
import type { Blueprints_Blueprint as Blueprint } from "busbar/protocol";

import { tabMemory } from "../browser/memory";
import type { Game } from "../game";
import { counted, countedChanges } from "../ui/text";
import { Kind } from "../world/content";
import { origin, sizeOf } from "../world/geometry";
import { detourOf, isRoute, withDetours } from "./heights";
import { cutOut, withWholeMachines } from "./moving";
import { clipboardName, type Hand, type Plan, type Tool } from "./plan";

/** The server keeps the clipboard, but not the height at which it is held. */
const clipboardDepths = tabMemory<Record<string, number>>("busbar.clipboard");

function grip(game: Game, blueprint: Hand["blueprint"]): void {
  game.hold({ tool: "paste", blueprint, quarterTurns: 0, mirrored: false });
}

export function holdBlueprint(game: Game, { name, size }: Blueprint): void {
  const depth = name === clipboardName ? clipboardDepths.get()?.[game.mirror.world] : 0;
  grip(game, { name, size: size ?? origin, depth });
}

async function holdClipboard(game: Game): Promise<void> {
  const listed = await game.attempt(game.client.request("blueprints", {}));
  const clipboard = listed?.blueprints.find(({ name }) => name === clipboardName);
  if (clipboard) holdBlueprint(game, clipboard);
  else if (listed) game.tell("Copy something first, or pick a blueprint");
}

export function pickTool(game: Game, tool: Tool): void {
  const { hand, mirror } = game;
  if (tool === "paste" && !hand.blueprint && game.mayBuild) {
    void holdClipboard(game);
  } else {
    const type = hand.type ?? mirror.content.types.find(({ kind }) => kind === Kind.CONDUIT);
    game.hold({ tool, type });
  }
}

export function turn(game: Game): void {
  game.hold({ quarterTurns: (game.hand.quarterTurns + 1) % 4 });
}

/**
 * What a drag selects, unless that is nothing. The camera goes back to the height at which the drag
 * began, since the selection is held there.
 */
function select(game: Game, dragged: Box, verb: string): Box | undefined {
  const { camera, gesture, mirror } = game;
  if (mirror.cellsIn(dragged).length === 0) {
    game.complain(`there is nothing to ${verb} there`);
    return undefined;
  }
  camera.climb((gesture?.from.y ?? camera.y) - camera.y);
  return withWholeMachines(mirror, withDetours(mirror, dragged));
}

async function copy(game: Game, dragged: Box): Promise<boolean> {
  const box = select(game, dragged, "copy");
  if (!box) return false;
  const [size, depth] = [sizeOf(box), game.camera.y - box.low.y];
  const value = { to: box.high, name: clipboardName };
  const result = await game.edit({ position: box.low, edit: { case: "copy", value } });
  if (!result) return false;
  game.tell(`Copied ${countedChanges(result)}${size.y > 1 ? `, on ${size.y} heights` : ""}`);
  clipboardDepths.set({ ...clipboardDepths.get(), [game.mirror.world]: depth });
  grip(game, { name: clipboardName, size, depth });
  return true;
}

function cut(game: Game, dragged: Box): boolean {
  const box = select(game, dragged, "move");
  if (box) game.hold({ cut: cutOut(game.mirror, box, game.camera.y) });
  return box !== undefined;
}

/** After a refusal the selection stays in the hand, for another try. */
async function move(game: Game, edit: EditFields): Promise<boolean> {
  const result = await game.edit(edit);
  if (!result) return false;
  game.tell(`Moved ${counted(result.changed, "block")}`);
  game.hold({ cut: undefined });
  return true;
}

async function route(game: Game, plan: Plan, edit: EditFields): Promise<boolean> {
  const [preview, result] = await Promise.all([game.query("preview", { edit }), game.edit(edit)]);
  const detour = detourOf(plan, preview);
  if (result && detour) game.tell(`Placed ${countedChanges(result)}. ${detour}`);
  return result !== undefined;
}

/** Tells whether it did anything. */
export async function carryOut(game: Game, plan: Plan): Promise<boolean> {
  const { edit, followUp, box } = plan;
  const { tool } = game.hand;
  if (tool === "copy") return copy(game, box);
  if (tool === "move") return edit ? move(game, edit) : cut(game, box);
  if (!edit) return false;
  if (isRoute(plan)) return route(game, plan, edit);
  return (await game.edit(edit, ...(followUp ? [followUp] : []))) !== undefined;
}
