import type { Game } from "../game";
import type { Entry, Topic } from "../net/feed";
import {
  button,
  div,
  element,
  followingEnd,
  form,
  render,
  setPressed,
  span,
  submitButton,
  textField,
} from "../ui/dom";
import type { Panel } from "../ui/panel-stack";
import { placeLink } from "../ui/place-link";
import { titleOf } from "../world/content";

const topics: readonly Topic[] = ["chat", "alerts", "triggers", "building", "server"];

export function eventsPanel(game: Game): Panel {
  const shown = new Set<Topic>(topics.filter((topic) => topic !== "server"));
  const log = element("div.log", { role: "log" });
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
    const { time, text, topic, at } = entry;
    const line =
      lines.get(entry) ??
      div(
        "entry",
        element("time.muted", {}, time.toLocaleTimeString("en-GB")),
        span(topic, text, " ", at && placeLink(game, at)),
      );
    lines.set(entry, line);
    return line;
  }

  async function say(): Promise<void> {
    if (message.value.trim() === "") return;
    const said = game.client.request("say", { text: message.value });
    await game.attempt(said.then(() => (message.value = "")));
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
  const root = div("body tall", filters, log, form("inline", say, message, submitButton("Send")));
  return { title: "Events", root, refresh };
}
