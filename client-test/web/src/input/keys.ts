import { type Game, overlays } from "../game";
import type { Panels } from "../panels/all";
import { pickTool, turn } from "../tools/actions";
import { stepHistory } from "../tools/history";
import { tools } from "../tools/plan";
import type { MapView } from "../ui/map";
import type { PanelStack } from "../ui/panel-stack";
import { zoomStep } from "../view/camera";
import type { Cursor } from "./cursor";
import { namesOf } from "./key-names";

const panPixels = 72;
const longStepBlocks = 8;

type Actions = Partial<Record<string, (event: KeyboardEvent) => unknown>>;

/** The parts of the page that keys lead to. */
export interface Parts {
  readonly map: MapView;
  readonly stack: PanelStack;
  readonly panels: Panels;
  readonly blockSearch: HTMLElement;
  readonly placeField: HTMLElement;
}

function isOn({ target }: KeyboardEvent, selector: string): boolean {
  return target instanceof Element && target.closest(selector) !== null;
}

function arrowActions(map: MapView): Actions {
  const step =
    (x: number, z: number) =>
    ({ shiftKey }: KeyboardEvent) => {
      const blocks = shiftKey ? longStepBlocks : 1;
      map.focus();
      map.cursor.step(x * blocks, z * blocks);
    };
  return {
    arrowup: step(0, -1),
    arrowleft: step(-1, 0),
    arrowdown: step(0, 1),
    arrowright: step(1, 0),
  };
}

/** Enter is a click, and Space holds the button down until the next of either. */
function buttonActions(game: Game, cursor: Cursor): Actions {
  const press = (holds: boolean) => (event: KeyboardEvent) => {
    if (event.repeat) return;
    const { isDragging } = cursor;
    if (!game.gesture) cursor.pointAt("keys");
    if (!isDragging) cursor.press();
    if (isDragging || !holds || game.hand.tool === "inspect") cursor.release();
  };
  return { enter: press(false), " ": press(true) };
}

function cameraActions({ camera }: Game): Actions {
  const pan = (x: number, y: number) => () => camera.pan({ x: x * panPixels, y: y * panPixels });
  return {
    w: pan(0, -1),
    a: pan(-1, 0),
    s: pan(0, 1),
    d: pan(1, 0),
    q: () => camera.climb(-1),
    e: () => camera.climb(1),
    "-": () => camera.zoomBy(1 / zoomStep),
    "+": () => camera.zoomBy(zoomStep),
    "=": () => camera.zoomBy(zoomStep),
  };
}

function toolActions(game: Game, cursor: Cursor): Actions {
  return {
    ...Object.fromEntries(tools.map((tool, i) => [i + 1, () => pickTool(game, tool)])),
    r: () => (game.hand.tool === "faces" ? cursor.stepSide() : turn(game)),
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

function pageActions(game: Game, { map, stack, panels, blockSearch, placeField }: Parts): Actions {
  return {
    o: () => (game.overlay = overlays[overlays.indexOf(game.overlay) + 1] ?? "blocks"),
    b: () => blockSearch.focus(),
    g: () => placeField.focus(),
    t: () => stack.open(panels.events),
    "/": () => stack.open(panels.console),
    "?": () => stack.toggle(panels.help),
    escape: (event) => {
      if (map.cursor.cancel()) return;
      if (event.target === blockSearch || event.target === placeField) map.focus();
      else if (stack.top) stack.close(stack.top);
      else game.hold({ tool: "inspect" });
    },
  };
}

export function keyHandler(game: Game, parts: Parts): (event: KeyboardEvent) => void {
  const { map } = parts;
  const anywhere = {
    ...cameraActions(game),
    ...toolActions(game, map.cursor),
    ...pageActions(game, parts),
  };
  const outsideLists = { ...anywhere, ...arrowActions(map) };
  const onMap = { ...outsideLists, ...buttonActions(game, map.cursor) };

  /** A field keeps its keys, a list its arrows, and a button its Enter and Space. */
  function actionsFor(event: KeyboardEvent): Actions {
    if (isOn(event, "input, textarea, select")) return { escape: anywhere.escape };
    if (isOn(event, ".panels, .palette")) return anywhere;
    return isOn(event, ".map") ? onMap : outsideLists;
  }

  return (event) => {
    const actions = actionsFor(event);
    const name = namesOf(event).find((each) => each in actions);
    const copiesText = name === "ctrl+c" && getSelection()?.isCollapsed === false;
    if (!name || event.altKey || event.isComposing || copiesText) return;
    event.preventDefault();
    actions[name]?.(event);
    game.changed();
  };
}
