import { Role } from "busbar/protocol";

import { type Game, overlays } from "../game";
import type { Panels } from "../panels/all";
import { pickTool, stepHistory, turn } from "../tools/actions";
import type { MapView } from "./map";
import { zoomStep } from "./navigator";
import type { PanelStack } from "./panel-stack";
import { tools } from "./toolbar";

const panPixels = 72;

type Actions = Partial<Record<string, () => unknown>>;

function isTyping({ target }: KeyboardEvent): boolean {
  return (
    target instanceof Element && target.matches("input:not([type=checkbox]), textarea, select")
  );
}

/** "ctrl+shift+z", "arrowup" or "?". */
function nameOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  const modifiers = ctrlKey || metaKey ? `ctrl+${shiftKey ? "shift+" : ""}` : "";
  return modifiers + key.toLowerCase();
}

function cameraActions({ camera }: Game): Actions {
  const pan = (x: number, y: number) => () => camera.pan({ x: x * panPixels, y: y * panPixels });
  return {
    w: pan(0, -1),
    a: pan(-1, 0),
    s: pan(0, 1),
    d: pan(1, 0),
    arrowup: pan(0, -1),
    arrowleft: pan(-1, 0),
    arrowdown: pan(0, 1),
    arrowright: pan(1, 0),
    q: () => camera.climb(-1),
    e: () => camera.climb(1),
    "-": () => camera.zoomBy(1 / zoomStep),
    "+": () => camera.zoomBy(zoomStep),
    "=": () => camera.zoomBy(zoomStep),
  };
}

function toolActions(game: Game): Actions {
  return {
    ...Object.fromEntries(tools.map((tool, i) => [i + 1, () => pickTool(game, tool)])),
    r: () => turn(game),
    m: () => game.hold({ mirrored: !game.hand.mirrored }),
    f: () => {
      const cell = game.gesture && game.mirror.cellAt(game.gesture.to);
      if (cell) game.hold({ tool: "place", type: cell.type });
    },
    "ctrl+c": () => pickTool(game, "copy"),
    "ctrl+x": () => pickTool(game, "move"),
    "ctrl+v": () => pickTool(game, "paste"),
    "ctrl+z": () => stepHistory(game, "undo"),
    "ctrl+y": () => stepHistory(game, "redo"),
    "ctrl+shift+z": () => stepHistory(game, "redo"),
  };
}

export function keyHandler(
  game: Game,
  map: MapView,
  stack: PanelStack,
  panels: Panels,
): (event: KeyboardEvent) => void {
  const actions: Actions = {
    ...cameraActions(game),
    ...toolActions(game),
    o: () => (game.overlay = overlays[overlays.indexOf(game.overlay) + 1] ?? "blocks"),
    t: () => stack.open(panels.events),
    "/": () => {
      if (game.role === Role.ADMIN) stack.open(panels.console);
    },
    "?": () => stack.toggle(panels.help),
    escape: () => {
      if (map.cancel()) return;
      if (stack.top) stack.close(stack.top);
      else game.hold({ tool: "inspect" });
    },
  };
  return (event) => {
    const name = nameOf(event);
    const isForText =
      isTyping(event) || (name === "ctrl+c" && getSelection()?.isCollapsed === false);
    const action = actions[name];
    if (!action || event.altKey || (isForText && name !== "escape")) return;
    event.preventDefault();
    action();
    game.changed();
  };
}
