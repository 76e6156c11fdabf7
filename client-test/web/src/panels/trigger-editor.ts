import type { EditFields, Point } from "busbar";

import type { Game } from "../game";
import { joinClauses, keywords, splitClauses } from "../tools/clauses";
import { type TriggerText, triggersFor, type TwoLevels } from "../tools/two-levels";
import { confirm } from "../ui/confirm";
import { button, div, element, setPressed, setText } from "../ui/dom";
import { form, labelled, submitButton, textField } from "../ui/forms";
import { formatPoint } from "../world/geometry";
import { PropertyPicker } from "./property-picker";

const conditionTips = [
  "A condition is X Y Z PROPERTY, a comparison and a value. Join several with and, or, not.",
  "A trigger has one command, and runs it once. It is armed again when its condition ends, or else once the second condition holds. That switches nothing off: use Start and stop for that.",
  "It can do setblock, fill, place, paste, move, link, unlink, set, insert, extract or say.",
];

const levelTips = [
  "To run a backup generator, watch a battery's fill, start at 0.2 and stop at 0.9. With a start above the stop, it runs while the level is high.",
];

const mapTip = "Click a block on the map to insert its place and list its properties.";

function addition({ name, text }: TriggerText): EditFields {
  return { edit: { case: "addTrigger", value: { name, text } } };
}

export function removal({ name }: Pick<TriggerText, "name">): EditFields {
  return { edit: { case: "removeTrigger", value: { name } } };
}

function tips(texts: string[]): HTMLElement {
  return div("tips", ...[mapTip, ...texts].map((text) => element("p.muted", {}, text)));
}

/** A form for one trigger, or for the two that start and stop a machine. */
export class TriggerEditor {
  readonly root: HTMLFormElement;
  private readonly name = textField("Name", { required: true, placeholder: "backup" });
  private readonly clauses = {
    when: textField("When", { required: true, placeholder: "3 0 0 fill < 0.2" }),
    for: textField("For ticks", { inputMode: "numeric", placeholder: "optional" }),
    until: textField("Arm again once", { placeholder: "optional: 3 0 0 fill > 0.5" }),
    do: textField("Do", { placeholder: "optional: say The battery is low" }),
  };
  private readonly levels = {
    watch: textField("Watch", { required: true, placeholder: "3 0 0 fill" }),
    start: textField("Start at", { required: true, inputMode: "decimal", placeholder: "0.2" }),
    stop: textField("Stop at", { required: true, inputMode: "decimal", placeholder: "0.9" }),
    machine: textField("Machine to switch", { required: true, placeholder: "0 0 0" }),
  };
  private readonly modes = [
    this.mode("One condition", Object.values(this.clauses), tips(conditionTips)),
    this.mode("Start and stop", Object.values(this.levels), tips(levelTips)),
  ] as const;
  private readonly submit = submitButton("Save trigger");
  private readonly properties: PropertyPicker;
  private hasTwoLevels = false;
  private lastField = this.clauses.when;
  /** Of what the player has chosen to edit, which is replaced without a question. */
  private loadedName = "";

  constructor(
    private readonly game: Game,
    private readonly existing: () => readonly TriggerText[],
    private readonly onSaved: () => Promise<void>,
  ) {
    const { clauses, levels, modes } = this;
    this.properties = new PropertyPicker(game, (name) => this.insert(name));
    for (const field of [clauses.when, clauses.until, clauses.do, levels.watch, levels.machine])
      field.onfocus = () => (this.lastField = field);
    this.root = form(
      "fields",
      () => this.save(),
      div("segments", ...modes.map(({ tab }) => tab)),
      labelled(this.name),
      ...modes.map(({ fields }) => fields),
      this.properties.root,
      this.submit,
    );
    this.root.append(...modes.map(({ help }) => help));
    this.name.oninput = () => game.changed();
    this.setMode(false);
  }

  refresh(): void {
    setText(this.submit, this.replaced().length > 0 ? "Replace trigger" : "Save trigger");
    this.submit.disabled = !this.game.mayBuild;
  }

  loadText({ name, text }: TriggerText): void {
    const clauses = splitClauses(text);
    for (const keyword of keywords) this.clauses[keyword].value = clauses[keyword];
    this.load(name, false);
  }

  loadLevels(name: string, levels: TwoLevels): void {
    for (const key of ["watch", "start", "stop", "machine"] as const)
      this.levels[key].value = levels[key];
    this.load(name, true);
  }

  insertPlace(at: Point): void {
    const { watch, machine } = this.levels;
    // These two take one place, and the others any number.
    if (this.lastField === watch || this.lastField === machine) this.lastField.select();
    this.insert(formatPoint(at));
    if (this.lastField === machine) this.properties.clear();
    else void this.properties.offer(at);
  }

  private mode(
    title: string,
    controls: HTMLElement[],
    help: HTMLElement,
  ): { tab: HTMLElement; fields: HTMLFieldSetElement; help: HTMLElement } {
    const tab = button(() => this.setMode(tab === this.modes[1].tab), title);
    return { tab, fields: element("fieldset.fields", {}, ...controls.map(labelled)), help };
  }

  private setMode(hasTwoLevels: boolean): void {
    this.hasTwoLevels = hasTwoLevels;
    this.lastField = hasTwoLevels ? this.levels.watch : this.clauses.when;
    for (const [i, { tab, fields, help }] of this.modes.entries()) {
      const isShown = i === Number(hasTwoLevels);
      setPressed(tab, isShown);
      fields.hidden = fields.disabled = help.hidden = !isShown;
    }
    this.properties.clear();
    this.game.changed();
  }

  private load(name: string, hasTwoLevels: boolean): void {
    this.name.value = this.loadedName = name;
    this.setMode(hasTwoLevels);
    this.lastField.focus();
  }

  private insert(words: string): void {
    const field = this.lastField;
    field.focus();
    field.setRangeText(`${words} `, field.selectionStart ?? 0, field.selectionEnd ?? 0, "end");
  }

  private replaced(): TriggerText[] {
    const name = this.name.value.trim().toLowerCase();
    const names = this.hasTwoLevels ? [`${name}-start`, `${name}-stop`] : [name];
    return this.existing().filter((each) => names.includes(each.name.toLowerCase()));
  }

  private written(): TriggerText[] {
    const read = ({ value }: HTMLInputElement): string => value.trim();
    const { watch, start, stop, machine } = this.levels;
    const { when, for: ticks, until, do: command } = this.clauses;
    const name = read(this.name);
    if (this.hasTwoLevels) {
      const levels = { watch: read(watch), start: read(start), stop: read(stop) };
      return triggersFor(name, { ...levels, machine: read(machine) });
    }
    const clauses = { when: read(when), for: read(ticks), until: read(until), do: read(command) };
    return [{ name, text: joinClauses(clauses) }];
  }

  private async save(): Promise<void> {
    const [name, written, replaced] = [this.name.value.trim(), this.written(), this.replaced()];
    const isSurprise = replaced.length > 0 && name !== this.loadedName;
    if (isSurprise && !(await confirm(`Replace the trigger ${name}?`, "Replace"))) return;
    // Each edit succeeds or fails by itself. So the texts are first tried under passing names, and
    // a mistake neither loses the old triggers nor leaves half of a pair.
    const drafts = written.map((each, i) => ({
      ...each,
      name: replaced.some((old) => old.name === each.name.toLowerCase())
        ? `draft-${Date.now()}-${i}`
        : each.name,
    }));
    await this.game.apply(...drafts.map(addition), ...drafts.map(removal));
    await this.game.apply(...replaced.map(removal), ...written.map(addition));
    this.root.reset();
    this.loadedName = "";
    this.setMode(this.hasTwoLevels);
    await this.onSaved();
  }
}
