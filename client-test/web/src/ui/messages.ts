// What the page tells the player, over the map.
import type { Game } from "../game";
import type { Entry } from "../net/feed";
import { overlap } from "../world/geometry";
import { type Child, div, element, render, setText, span, type Widget } from "./dom";
import { placeLink } from "./place-link";
import { counted } from "./text";

/** A move of the world that takes longer shows as a reconnection. */
const quietMoveMs = 2000;
const tickerMs = 10_000;
const tickerLines = 4;

/** The console's lines have a badge, which no player's name or text can make. */
export function wordsOf({ text, isFromConsole }: Entry): Child[] {
  return [isFromConsole && span("badge console", "Console"), isFromConsole && " ", text];
}

/** The latest news. */
export function ticker(game: Game): Widget {
  const root = div("ticker");
  function refresh(): void {
    const entries = game.feed.entries(["chat", "alerts", "triggers"]).slice(-tickerLines);
    const fresh = entries.filter(({ time }) => Date.now() - time.getTime() < tickerMs);
    render(root, fresh, () => fresh.map((entry) => div("", ...wordsOf(entry))));
  }
  return { root, refresh };
}

/** What came of the player's last action, with a link if that is off the screen. */
export function noticeBoard(game: Game): Widget {
  const root = element("div", { role: "status" });
  function refresh(): void {
    const { notice, camera } = game;
    const far = notice?.place && !overlap(notice.place, camera.visible()) && notice.place.low;
    render(root, [notice, far], () => [
      notice &&
        div(
          `card notice ${notice.isError ? "error" : ""}`,
          notice.text,
          far && span("", ". Go to ", placeLink(game, far)),
        ),
    ]);
  }
  return { root, refresh };
}

export function connectionBanner(game: Game): Widget {
  const root = element("div.card.banner", { role: "alert" });
  let lastOnlineAt = 0;
  function refresh(): void {
    const { status } = game.client;
    if (status.state === "online") lastOnlineAt = performance.now();
    const isBrief =
      status.state === "redirecting" && performance.now() - lastOnlineAt < quietMoveMs;
    root.hidden = status.state === "online" || isBrief;
    if (status.state === "online") return;
    const { waitingEdits } = game;
    const waiting = waitingEdits > 0 ? `. ${counted(waitingEdits, "edit")} will be sent.` : "";
    setText(root, `Reconnecting: ${status.reason.message}${waiting}`);
  }
  return { root, refresh };
}
