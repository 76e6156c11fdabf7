import type { EditFields, Point } from "busbar";
import type { Triggers_Trigger as Trigger } from "busbar/protocol";

import type { Game } from "../game";
import { joinClauses, keywords, splitClauses } from "../tools/clauses";
import {
  div,
  element,
  form,
  iconButton,
  labelled,
  render,
  setText,
  span,
  submitButton,
  textField,
} from "../ui/dom";
import type { Panel } from "../ui/panel-stack";
import { counted, messageOf, sentence } from "../ui/text";
import { formatPoint } from "../world/geometry";
import { PropertyPicker } from "./property-picker";

const states: Partial<Record<string, string>> = { fired: "not armed" };

const tips = [
  "A condition is X Y Z PROPERTY, a comparison and a value. Join several with and, or, not.",
  "Click a block on the map to insert its place and list its properties, such as a conduit's links, supply, demand and satisfaction.",
  "It can do setblock, fill, place, paste, move, link, unlink, set, insert, extract or say.",
];

function addition(name: string, text: string): EditFields {
  return { edit: { case: "addTrigger", value: { name, text } } };
}

function removal(name: string): EditFields {
  return { edit: { case: "removeTrigger", value: { name } } };
}

/** The text is first tried under a passing name, so that a mistake leaves the old trigger be. */
async function replace(game: Game, name: string, text: string): Promise<void> {
  const draft = `draft-${Date.now()}`;
  await game.apply(addition(draft, text), removal(draft));
  await game.apply(removal(name), addition(name, text));
}

export function triggersPanel(game: Game): Panel {
  const name = textField("Name", { required: true, placeholder: "backup" });
  const fields = {
    when: textField("When", { required: true, placeholder: "3 0 0 fill < 0.2" }),
    for: textField("For ticks", { inputMode: "numeric", placeholder: "optional" }),
    until: textField("Until", { placeholder: "optional: 3 0 0 fill > 0.9" }),
    do: textField("Do", { placeholder: "optional: set 0 0 0 enabled true" }),
  };
  const problem = element("p.error", { role: "alert" });
  const list = div("list");
  const properties = new PropertyPicker(game, insert);
  let triggers: Trigger[] = [];
  let lastField = fields.when;
  for (const field of [fields.when, fields.until, fields.do])
    field.onfocus = () => (lastField = field);

  async function poll(): Promise<void> {
    triggers = (await game.query("triggers", {}))?.triggers ?? triggers;
    game.changed();
  }

  async function remove(name: string): Promise<void> {
    await game.edit(removal(name));
    await poll();
  }

  function isTaken(): boolean {
    return triggers.some((each) => each.name.toLowerCase() === name.value.trim().toLowerCase());
  }

  async function save(): Promise<void> {
    const clauses = {
      when: fields.when.value,
      for: fields.for.value,
      until: fields.until.value,
      do: fields.do.value,
    };
    const [key, text] = [name.value.trim(), joinClauses(clauses)];
    try {
      await (isTaken() ? replace(game, key, text) : game.apply(addition(key, text)));
      setText(problem, "");
      editor.reset();
      properties.clear();
    } catch (error) {
      setText(problem, sentence(messageOf(error)));
    }
    await poll();
  }

  function load(trigger: Trigger): void {
    const clauses = splitClauses(trigger.text);
    name.value = trigger.name;
    for (const keyword of keywords) fields[keyword].value = clauses[keyword];
    fields.when.focus();
    game.changed();
  }

  function insert(words: string): void {
    lastField.focus();
    const { selectionStart, selectionEnd } = lastField;
    lastField.setRangeText(`${words} `, selectionStart ?? 0, selectionEnd ?? 0, "end");
  }

  function insertPlace(at: Point): void {
    insert(formatPoint(at));
    void properties.offer(at);
  }

  function item(trigger: Trigger): HTMLElement {
    return div(
      "item",
      div(
        "heading",
        element("strong", {}, trigger.name),
        span(
          "muted",
          `${states[trigger.state] ?? trigger.state} · fired ${counted(trigger.fired, "time")}`,
        ),
        iconButton("edit", `Edit ${trigger.name}`, () => load(trigger)),
        iconButton("break", `Remove ${trigger.name}`, () => remove(trigger.name)),
      ),
      div("code muted", trigger.text),
      trigger.error !== "" && div("error", sentence(trigger.error)),
    );
  }

  const submit = submitButton("Save trigger");
  const editor = form(
    "fields",
    save,
    labelled("Name", name),
    ...keywords.map((keyword) => labelled(fields[keyword].ariaLabel ?? "", fields[keyword])),
    properties.root,
    problem,
    submit,
    ...tips.map((tip) => element("p.muted", {}, tip)),
  );

  function refresh(): void {
    setText(submit, isTaken() ? "Replace trigger" : "Save trigger");
    render(list, triggers, () =>
      triggers.length > 0
        ? triggers.map(item)
        : [
            element(
              "p.muted",
              {},
              "A trigger watches blocks for you and acts, also while you are away.",
            ),
          ],
    );
  }

  return {
    title: "Triggers",
    root: div("body", list, element("h3", {}, "Editor"), editor),
    refresh,
    poll,
    onPick: insertPlace,
  };
}
