import type { Triggers_Trigger as Trigger } from "busbar/protocol";

import type { Game } from "../game";
import { levelsOf, pairName, type TwoLevels } from "../tools/two-levels";
import { confirm } from "../ui/confirm";
import { div, element, iconButton, render, span } from "../ui/dom";
import type { Panel } from "../ui/panel-stack";
import { counted, readable, sentence } from "../ui/text";
import { removal, TriggerEditor } from "./trigger-editor";

const states: Partial<Record<string, string>> = { fired: "not armed" };
const introduction = "A trigger watches blocks for you and acts, also while you are away.";

/** One trigger, or the two that start and stop a machine. */
interface Item {
  readonly name: string;
  readonly parts: readonly [Trigger, ...Trigger[]];
  readonly levels?: TwoLevels;
}

function itemsOf(triggers: Trigger[]): Item[] {
  const items = triggers.map((first): Item => {
    const second = triggers.find(({ name }) => name === `${pairName(first)}-stop`);
    const levels = second && levelsOf(first, second);
    return levels
      ? { name: pairName(first), parts: [first, second], levels }
      : { name: first.name, parts: [first] };
  });
  const seconds = new Set(items.map(({ parts }) => parts[1]));
  return items.filter(({ parts }) => !seconds.has(parts[0]));
}

function statusOf({ parts: [first, second] }: Item): string {
  if (!second)
    return `${states[first.state] ?? first.state} · fired ${counted(first.fired, "time")}`;
  return first.state === "waiting" ? "waiting" : `started ${counted(first.fired, "time")}`;
}

export function triggersPanel(game: Game): Panel {
  const list = div("list");
  const editor = new TriggerEditor(game, () => triggers, poll);
  let triggers: Trigger[] = [];

  async function poll(): Promise<void> {
    triggers = (await game.query("triggers", {}))?.triggers ?? triggers;
    game.changed();
  }

  async function remove({ name, parts }: Item): Promise<void> {
    if (!(await confirm(`Remove the trigger ${name}?`, "Remove"))) return;
    await game.edit(...parts.map(removal));
    await poll();
  }

  function show(item: Item): HTMLElement {
    const { name, parts, levels } = item;
    const edit = (): void => (levels ? editor.loadLevels(name, levels) : editor.loadText(parts[0]));
    return div(
      "item",
      div(
        "heading",
        element("strong", {}, name),
        span("muted", statusOf(item)),
        game.mayBuild && iconButton("edit", `Edit ${name}`, edit),
        game.mayBuild && iconButton("break", `Remove ${name}`, () => remove(item)),
      ),
      ...parts.flatMap(({ text, error }) => [
        div("code muted", text),
        error !== "" && div("error", sentence(readable(error))),
      ]),
    );
  }

  function refresh(): void {
    editor.refresh();
    render(list, [triggers, game.mayBuild], () =>
      triggers.length > 0 ? itemsOf(triggers).map(show) : [element("p.muted", {}, introduction)],
    );
  }

  return {
    title: "Triggers",
    root: div("body", list, element("h3", {}, "Editor"), editor.root),
    refresh,
    poll,
    onPick: (at) => editor.insertPlace(at),
  };
}
