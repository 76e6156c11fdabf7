import type { Triggers_Trigger as Trigger } from "busbar/v1/protocol_pb";

import type { Game } from "../game";
import { joinClauses, keywords, splitClauses } from "../tools/clauses";
import {
  button,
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
import { counted, sentence } from "../ui/text";
import { formatPoint } from "../world/geometry";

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
  let triggers: Trigger[] = [];
  let lastField = fields.when;
  for (const field of [fields.when, fields.until, fields.do])
    field.onfocus = () => (lastField = field);

  async function poll(): Promise<void> {
    const result = await game.ask({ case: "triggers", value: {} });
    if (result.case === "triggers") triggers = result.value.triggers;
    game.changed();
  }

  async function remove(name: string): Promise<void> {
    await game.edit({ edit: { case: "removeTrigger", value: { name } } });
    await poll();
  }

  async function save(): Promise<void> {
    const clauses = {
      when: fields.when.value,
      for: fields.for.value,
      until: fields.until.value,
      do: fields.do.value,
    };
    const value = { name: name.value.trim(), text: joinClauses(clauses) };
    const { error } = await game.connection.edit({ edit: { case: "addTrigger", value } });
    setText(problem, sentence(error?.message ?? ""));
    if (!error) editor.reset();
    await poll();
  }

  function load(trigger: Trigger): void {
    const clauses = splitClauses(trigger.text);
    name.value = trigger.name;
    for (const keyword of keywords) fields[keyword].value = clauses[keyword];
    fields.when.focus();
  }

  function insertSelected(): void {
    if (!game.selected) return;
    lastField.focus();
    const { selectionStart, selectionEnd } = lastField;
    lastField.setRangeText(
      `${formatPoint(game.selected)} `,
      selectionStart ?? 0,
      selectionEnd ?? 0,
      "end",
    );
  }

  function item(trigger: Trigger): HTMLElement {
    return div(
      "item",
      div(
        "heading",
        element("strong", {}, trigger.name),
        span("muted", `${trigger.state}, fired ${counted(trigger.fired, "time")}`),
        iconButton("edit", `Edit ${trigger.name}`, () => load(trigger)),
        iconButton("break", `Remove ${trigger.name}`, () => remove(trigger.name)),
      ),
      div("code muted", trigger.text),
      trigger.error !== "" && div("error", sentence(trigger.error)),
    );
  }

  const insert = button(insertSelected);
  const editor = form(
    "fields",
    save,
    labelled("Name", name),
    ...keywords.map((keyword) => labelled(fields[keyword].ariaLabel ?? "", fields[keyword])),
    element(
      "p.muted",
      {},
      "A condition is X Y Z PROPERTY, a comparison and a value. Join several with and, or, not.",
    ),
    problem,
    div("inline", insert, submitButton("Save trigger")),
  );

  function refresh(): void {
    insert.disabled = !game.selected;
    setText(
      insert,
      game.selected ? `Insert ${formatPoint(game.selected)}` : "No block is selected",
    );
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
  };
}
