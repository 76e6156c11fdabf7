import type { Point } from "busbar";

import type { Game } from "../game";
import { keyHandler } from "../input/keys";
import { makePanels } from "../panels/all";
import { div, element, type Widget } from "./dom";
import { MapView } from "./map";
import { connectionBanner, noticeBoard, ticker } from "./messages";
import { navigator } from "./navigator";
import { palette } from "./palette";
import { PanelStack } from "./panel-stack";
import { toolbar } from "./toolbar";
import { topbar } from "./topbar";

const keepUpMs = 250;
const pollMs = 1000;
const worldsMs = 20_000;

/** Draws when the game has changed, at most once a frame, and runs the timers. Until `stop`. */
function animate(game: Game, stack: PanelStack, widgets: Widget[], stop: AbortSignal): void {
  let frame: number | undefined;
  game.onChange = () => {
    frame ??= requestAnimationFrame(() => {
      frame = undefined;
      if (!stop.aborted) for (const widget of widgets) widget.refresh();
    });
  };
  /** A round is left out while the last has no answer, so that a slow link is not swamped. */
  const askEvery = (ms: number, ask: () => Promise<unknown>): number => {
    let isAsking = false;
    return window.setInterval(() => {
      game.changed();
      if (isAsking || document.hidden || !game.isOnline) return;
      isAsking = true;
      void ask().finally(() => (isAsking = false));
    }, ms);
  };
  const timers = [
    askEvery(keepUpMs, () => game.followCamera()),
    askEvery(pollMs, () => Promise.all([stack.poll(), game.findBottlenecks()])),
    askEvery(worldsMs, () => game.listWorlds()),
    window.setInterval(() => game.keepAddress(), pollMs),
  ];
  stop.addEventListener("abort", () => timers.forEach(clearInterval));
}

export interface ScreenOptions {
  readonly isNewcomer: boolean;
  readonly onLeave: () => unknown;
  readonly stop: AbortSignal;
}

/** Puts the game on the page. */
export function showGame(game: Game, { isNewcomer, onLeave, stop }: ScreenOptions): void {
  const focusMap = (): void => map.focus();
  const stack = new PanelStack(() => game.changed(), focusMap);
  const panels = makePanels(game);

  /** Air is worth a panel only where something once was. */
  async function inspect(at: Point): Promise<void> {
    const isAir = !game.mirror.blockAt(at);
    if (stack.top?.onPick) {
      if (!isAir) stack.top.onPick(at);
      return;
    }
    game.selected = at;
    const past = isAir && (await game.query("changes", { position: at }));
    if (game.selected !== at) return;
    if (!isAir || (past && past.changes.length > 0)) {
      stack.open(panels.inspector);
    } else {
      stack.close(panels.inspector);
      game.selected = undefined;
    }
  }

  const map: MapView = new MapView(game, stack.root, (at) => void inspect(at));
  const [top, blocks, places] = [
    topbar(game, stack, panels, onLeave),
    palette(game, focusMap),
    navigator(game, focusMap),
  ];
  const notices = noticeBoard(game);
  const tools = toolbar(game);
  const stage = [map, stack, places, ticker(game), connectionBanner(game)];
  const dock = div("dock", notices.root, tools.root);
  const main = element("main.stage", {}, ...stage.map(({ root }) => root), dock);
  document.body.replaceChildren(div("game", top.root, main, blocks.root));
  const parts = { map, stack, panels, blockSearch: blocks.field, placeField: places.field };
  document.addEventListener("keydown", keyHandler(game, parts), { signal: stop });
  animate(game, stack, [...stage, top, blocks, notices, tools], stop);
  map.refresh();
  if (isNewcomer) stack.open(panels.help);
}
