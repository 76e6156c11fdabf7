import type { Game } from "../game";
import type { Entry, Topic } from "../net/feed";
import { button, div, element, followingEnd, render, setPressed, span } from "../ui/dom";
import { lineForm, textField } from "../ui/forms";
import { wordsOf } from "../ui/messages";
import type { Panel } from "../ui/panel-stack";
import { placeLink } from "../ui/place-link";
import { titleOf } from "../world/content";

const topics: readonly Topic[] = ["chat", "alerts", "triggers", "building", "server"];

export function eventsPanel(game: Game): Panel {
  const shown = new Set<Topic>(topics.filter((topic) => topic !== "server"));
  const log = element("div.log", { role: "log", tabIndex: 0 });
  const message = textField("Message", { placeholder: "Say something", className: "first-field" });
  const lines = new WeakMap<Entry, HTMLElement>();

  function filterButton(topic: Topic): HTMLElement {
    const control = button(() => {
      if (!shown.delete(topic)) shown.add(topic);
      setPressed(control, shown.has(topic));
      game.changed();
    }, titleOf(topic));
    setPressed(control, shown.has(topic));
    return control;
  }

  function lineOf(entry: Entry): HTMLElement {
    const { time, topic, at } = entry;
    const line =
      lines.get(entry) ??
      div(
        "entry",
        element("time.muted", {}, time.toLocaleTimeString("en-GB")),
        span(topic, ...wordsOf(entry), " ", at && placeLink(game, at)),
      );
    lines.set(entry, line);
    return line;
  }

  function refresh(): void {
    const entries = game.feed.entries(shown);
    followingEnd(log, () =>
      render(log, [entries.at(-1), ...shown], () =>
        entries.length > 0
          ? entries.map(lineOf)
          : [element("p.muted", {}, "Nothing has happened since you joined.")],
      ),
    );
  }

  const filters = div("segments", ...topics.map(filterButton));
  const chat = lineForm(message, "Send", (text) => game.client.request("say", { text }));
  const root = div("body tall", filters, log, chat);
  return { title: "Events", root, refresh };
}
