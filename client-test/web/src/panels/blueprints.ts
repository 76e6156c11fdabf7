import type { Blueprints_Blueprint as Blueprint } from "busbar/protocol";

import type { Game } from "../game";
import { holdBlueprint } from "../tools/actions";
import { clipboardName } from "../tools/plan";
import {
  div,
  element,
  form,
  iconButton,
  labelled,
  render,
  span,
  submitButton,
  textField,
} from "../ui/dom";
import type { Panel } from "../ui/panel-stack";
import { counted } from "../ui/text";
import { origin } from "../world/geometry";

export function blueprintsPanel(game: Game): Panel {
  const name = textField("Name", { required: true });
  const text = element("textarea.code", {
    rows: 4,
    spellcheck: false,
    placeholder: "Leave it empty to keep what you last copied",
  });
  const list = div("list");
  let blueprints: Blueprint[] = [];

  async function poll(): Promise<void> {
    blueprints = (await game.query("blueprints", {}))?.blueprints ?? blueprints;
    game.changed();
  }

  async function textOf(name: string): Promise<string | undefined> {
    return (await game.attempt(game.client.request("blueprints", { name })))?.blueprints[0]?.text;
  }

  async function share(name: string): Promise<void> {
    text.value = (await textOf(name)) ?? "";
    text.focus();
    text.select();
  }

  async function save(): Promise<void> {
    const source = text.value.trim() || (await textOf(clipboardName));
    if (source === undefined) return;
    const value = { name: name.value.trim(), text: source };
    if (await game.edit({ edit: { case: "importBlueprint", value } })) editor.reset();
    await poll();
  }

  async function remove(name: string): Promise<void> {
    await game.edit({ edit: { case: "removeBlueprint", value: { name } } });
    await poll();
  }

  function item({ name, owner, blocks, size }: Blueprint): HTMLElement {
    const { x, y, z } = size ?? origin;
    return div(
      "item",
      div(
        "heading",
        element("strong", {}, name),
        span("muted", owner === "" && "shared"),
        iconButton("paste", `Paste ${name}`, () =>
          holdBlueprint(game, { name, size: { x, y, z } }),
        ),
        iconButton("copy", `Export ${name}`, () => share(name)),
        owner !== "" && iconButton("break", `Remove ${name}`, () => remove(name)),
      ),
      div("muted", `${counted(blocks, "block")} in ${x} × ${z}, ${y} high`),
    );
  }

  function refresh(): void {
    render(list, blueprints, () =>
      blueprints.length > 0
        ? blueprints.map(item)
        : [element("p.muted", {}, "Copy an area and keep it here, or import someone's string.")],
    );
  }

  const editor = form(
    "fields",
    save,
    labelled("Name", name),
    labelled("String", text),
    submitButton("Save blueprint"),
  );
  return {
    title: "Blueprints",
    root: div("body", list, element("h3", {}, "Keep or import"), editor),
    refresh,
    poll,
  };
}
