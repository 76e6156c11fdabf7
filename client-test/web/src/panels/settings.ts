import { type Cell, levelAt } from "busbar";
import { Face, Role } from "busbar/protocol";

import type { Game } from "../game";
import { faceModes, modeName, setting } from "../tools/plan";
import { choice, div, element, labelled, render, textField } from "../ui/dom";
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

function controlFor(
  game: Game,
  cell: Cell,
  { name, options, role = Role.BUILDER }: Setting,
): HTMLElement {
  const label = titleOf(name);
  const control = options ? choice(label, options) : textField(label);
  control.name = name;
  control.disabled = game.role < role;
  control.onchange = () => {
    // Once it has lost the focus it shows what the server has, which undoes a refused value.
    void game.edit(setting(cell.at, name, control.value.trim())).then(() => control.blur());
  };
  return labelled(label, control);
}

/** The settable properties of a cell. The control with the focus is left as the player has it. */
export function showSettings(parent: HTMLElement, game: Game, cell: Cell): void {
  const settings = settingsOf(cell, game.mirror.estimatedTick);
  render(parent, [cell.at, cell.type.name, game.role], () => [
    settings.length > 0 && element("h3", {}, "Settings"),
    div("settings", ...settings.map((each) => controlFor(game, cell, each))),
  ]);
  for (const control of parent.querySelectorAll<HTMLInputElement | HTMLSelectElement>("[name]")) {
    if (control === document.activeElement) continue;
    control.value = settings.find(({ name }) => name === control.name)?.value ?? "";
  }
}
