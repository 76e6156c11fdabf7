import { type Cell, levelAt, type Point } from "busbar";
import { Face, Role } from "busbar/protocol";

import type { Game } from "../game";
import { faceModes, modeName, setting } from "../tools/plan";
import { div, element, render } from "../ui/dom";
import { choice, labelled, textField } from "../ui/forms";
import { plainAmount } from "../world/amounts";
import { Kind, titleOf } from "../world/content";
import { faceNames } from "../world/geometry";

interface Setting {
  readonly name: string;
  readonly value: string;
  /** Without them it is typed. */
  readonly options?: readonly string[];
  readonly role?: Role;
}

function settingsOf({ type, block, machine }: Cell, tick: bigint): Setting[] {
  if (type.kind === Kind.INERT) return [];
  const settings: Setting[] = [
    { name: "enabled", value: String(!block.disabled), options: ["true", "false"] },
  ];
  if (machine) {
    settings.push(
      { name: "priority", value: String(machine.priority) },
      { name: "facing", value: Face[block.facing].toLowerCase(), options: faceNames },
    );
  }
  const options = faceModes.map(modeName);
  settings.push(...faceNames.map((name) => ({ name, value: modeName(block[name]), options })));
  if (machine && type.kind !== Kind.STORAGE) {
    settings.push({ name: "load", value: plainAmount(BigInt(machine.load)), role: Role.BACKEND });
  }
  if (machine?.total) {
    const value = machine.budget ? plainAmount(levelAt(machine.budget, tick)) : "none";
    settings.push({ name: "budget", value, role: Role.BACKEND });
  }
  return settings;
}

/** It shows the server's value, unless the player is typing or the server has yet to answer. */
class Control {
  readonly field: HTMLInputElement | HTMLSelectElement;
  private isTyped = false;
  private waiting = 0;

  constructor(
    private readonly game: Game,
    private readonly at: Point,
    private shown: Setting,
  ) {
    const { name, options, role = Role.BUILDER } = shown;
    const field = options ? choice(titleOf(name), options) : textField(titleOf(name));
    this.field = field;
    field.disabled = game.role < role;
    field.oninput = () => (this.isTyped = true);
    field.onchange = field.onblur = () => void this.save();
    field.onkeydown = (event) => {
      if (event.key === "Enter") void this.save();
      if (event.key !== "Escape" || !this.isTyped) return;
      event.stopPropagation();
      this.isTyped = false;
      field.value = this.shown.value;
    };
  }

  show(present: Setting): void {
    const { field } = this;
    this.shown = present;
    if (this.isTyped || this.waiting > 0 || field.value === present.value) return;
    // A budget runs down while the player is about to type over it.
    const isSelected =
      field instanceof HTMLInputElement && field.selectionStart !== field.selectionEnd;
    field.value = present.value;
    if (isSelected && field === document.activeElement) field.select();
  }

  private async save(): Promise<void> {
    if (!this.isTyped) return;
    this.isTyped = false;
    this.waiting++;
    await this.game.edit(setting(this.at, this.shown.name, this.field.value.trim()));
    this.waiting--;
    this.game.changed();
  }
}

/** The settable properties of a cell. */
export class Settings {
  readonly root = div("");
  private controls: Control[] = [];

  constructor(private readonly game: Game) {}

  show(cell: Cell): void {
    const { game } = this;
    const settings = settingsOf(cell, game.mirror.estimatedTick);
    render(this.root, [cell.at, settings.map(({ name }) => name), game.role], () => {
      this.controls = settings.map((each) => new Control(game, cell.at, each));
      return [
        settings.length > 0 && element("h3", {}, "Settings"),
        div("settings", ...this.controls.map(({ field }) => labelled(field))),
      ];
    });
    for (const [i, each] of settings.entries()) this.controls[i]?.show(each);
  }
}
