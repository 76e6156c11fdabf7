import type { Blueprints_Blueprint as Blueprint } from "busbar/protocol";

import type { Game } from "../game";
import { holdBlueprint } from "../tools/actions";
import { clipboardName } from "../tools/plan";
import { confirm } from "../ui/confirm";
import { div, element, iconButton, render, span } from "../ui/dom";
import { form, labelled, submitButton, textField } from "../ui/forms";
import type { Panel } from "../ui/panel-stack";
import { counted } from "../ui/text";
import { origin } from "../world/geometry";

export function blueprintsPanel(game: Game): Panel {
  const name = textField("Name", { required: true });
  const text = element("textarea.code", {
    ariaLabel: "String to import",
    rows: 3,
    spellcheck: false,
    placeholder: "Leave it empty to keep what you last copied",
  });
  const submit = submitButton("Save blueprint");
  const list = div("list");
  let blueprints: Blueprint[] = [];
  /** It shows under its blueprint, apart from the field to import, which would save it again. */
  let exported: Blueprint | undefined;

  async function poll(): Promise<void> {
    blueprints = (await game.query("blueprints", {}))?.blueprints ?? blueprints;
    game.changed();
  }

  async function withText(name: string): Promise<Blueprint | undefined> {
    return (await game.client.request("blueprints", { name })).blueprints[0];
  }

  async function share({ name }: Blueprint): Promise<void> {
    exported = await game.attempt(withText(name));
    refresh();
    list.querySelector("textarea")?.focus();
  }

  async function save(): Promise<void> {
    await poll();
    const own = blueprints.filter(({ owner }) => owner !== "").map((each) => each.name);
    const key = name.value.trim();
    if (text.value.trim() === "" && !own.includes(clipboardName))
      throw new Error("copy an area first, or paste a blueprint's string");
    const isTaken = own.includes(key.toLowerCase());
    if (isTaken && !(await confirm(`Replace the blueprint ${key}?`, "Replace"))) return;
    const source = text.value.trim() || (await withText(clipboardName))?.text;
    await game.apply({ edit: { case: "importBlueprint", value: { name: key, text: source } } });
    editor.reset();
    forget(key.toLowerCase());
    await poll();
  }

  async function remove({ name }: Blueprint): Promise<void> {
    if (!(await confirm(`Remove the blueprint ${name}?`, "Remove"))) return;
    if (await game.edit({ edit: { case: "removeBlueprint", value: { name } } })) forget(name);
    await poll();
  }

  /** What is shown or held of a blueprint is wrong once that has changed. */
  function forget(name: string): void {
    const { tool, blueprint } = game.hand;
    exported = undefined;
    if (blueprint?.name === name)
      game.hold({ tool: tool === "paste" ? "inspect" : tool, blueprint: undefined });
  }

  function exportField({ text: value }: Blueprint): HTMLElement {
    const field = element("textarea.code", { ariaLabel: "Exported string", readOnly: true, value });
    field.onfocus = () => field.select();
    return field;
  }

  function item(blueprint: Blueprint): HTMLElement {
    const { name, owner, blocks, size } = blueprint;
    const { x, y, z } = size ?? origin;
    const { mayBuild } = game;
    return div(
      "item",
      div(
        "heading",
        element("strong", {}, name),
        span("muted", owner === "" && "shared"),
        mayBuild && iconButton("paste", `Paste ${name}`, () => holdBlueprint(game, blueprint)),
        iconButton("copy", `Export ${name}`, () => share(blueprint)),
        mayBuild && owner !== "" && iconButton("break", `Remove ${name}`, () => remove(blueprint)),
      ),
      div("muted", `${counted(blocks, "block")} in ${x} × ${z}, ${y} high`),
      exported?.name === name && exported.owner === owner && exportField(exported),
    );
  }

  function refresh(): void {
    submit.disabled = !game.mayBuild;
    render(list, [blueprints, exported, game.mayBuild], () =>
      blueprints.length > 0
        ? blueprints.map(item)
        : [element("p.muted", {}, "Copy an area and keep it here, or import someone's string.")],
    );
  }

  const editor = form("fields", save, labelled(name), labelled(text), submit);
  return {
    title: "Blueprints",
    root: div("body", list, element("h3", {}, "Keep or import"), editor),
    refresh,
    poll,
    onClose: () => (exported = undefined),
  };
}
