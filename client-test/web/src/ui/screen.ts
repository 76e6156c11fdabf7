import type { Game } from "../game";
import { makePanels } from "../panels/all";
import { div, element, render, setText, type Widget } from "./dom";
import { keyHandler } from "./keys";
import { MapView } from "./map";
import { navigator } from "./navigator";
import { palette } from "./palette";
import { PanelStack } from "./panel-stack";
import { toolbar } from "./toolbar";
import { topbar } from "./topbar";

const keepUpMs = 250;
const pollMs = 1000;
/** A move of the world that takes longer shows as a reconnection. */
const quietMoveMs = 2000;
const tickerMs = 10_000;
const tickerLines = 4;

/** The latest news, over the map. */
function ticker(game: Game): Widget {
  const root = div("ticker");
  function refresh(): void {
    const entries = game.feed.entries(["chat", "alerts", "triggers"]).slice(-tickerLines);
    const fresh = entries.filter(({ time }) => Date.now() - time.getTime() < tickerMs);
    render(root, fresh, () => fresh.map(({ text }) => div("", text)));
  }
  return { root, refresh };
}

function connectionBanner({ client }: Game): Widget {
  const root = element("div.card.banner", { role: "alert" });
  let lastOnlineAt = 0;
  function refresh(): void {
    const { status } = client;
    if (status.state === "online") lastOnlineAt = performance.now();
    const isBrief =
      status.state === "redirecting" && performance.now() - lastOnlineAt < quietMoveMs;
    root.hidden = status.state === "online" || isBrief;
    if (status.state !== "online") setText(root, `Reconnecting: ${status.reason.message}`);
  }
  return { root, refresh };
}

/** Draws when the game has changed, at most once a frame, and runs the timers. Until `stop`. */
function animate(game: Game, stack: PanelStack, widgets: Widget[], stop: AbortSignal): void {
  let frame: number | undefined;
  game.onChange = () => {
    frame ??= requestAnimationFrame(() => {
      frame = undefined;
      if (!stop.aborted) for (const widget of widgets) widget.refresh();
    });
  };
  const whileShown = (action: () => unknown) => () => {
    if (!document.hidden && game.isOnline) action();
    else game.changed();
  };
  const timers = [
    setInterval(
      whileShown(() => game.keepUp()),
      keepUpMs,
    ),
    setInterval(
      whileShown(() => stack.poll()),
      pollMs,
    ),
  ];
  stop.addEventListener("abort", () => timers.forEach(clearInterval));
}

export interface ScreenOptions {
  readonly isNewcomer: boolean;
  readonly onLeave: () => void;
  readonly stop: AbortSignal;
}

/** Puts the game on the page. */
export function showGame(game: Game, { isNewcomer, onLeave, stop }: ScreenOptions): void {
  const stack = new PanelStack(() => game.changed());
  const panels = makePanels(game);
  const map = new MapView(game, stack.root, (at) => {
    if (!game.mirror.blockAt(at)) {
      stack.close(panels.inspector);
    } else if (stack.top?.onPick) {
      stack.top.onPick(at);
    } else {
      game.selected = at;
      stack.open(panels.inspector);
    }
  });
  const frame = [topbar(game, stack, panels, onLeave), palette(game)];
  const stage = [map, navigator(game), ticker(game), toolbar(game), stack, connectionBanner(game)];
  document.body.replaceChildren(
    div(
      "game",
      ...frame.map(({ root }) => root),
      element("main.stage", {}, ...stage.map(({ root }) => root)),
    ),
  );
  document.addEventListener("keydown", keyHandler(game, map, stack, panels), { signal: stop });
  animate(game, stack, [...frame, ...stage], stop);
  map.refresh();
  if (isNewcomer) stack.open(panels.help);
}
