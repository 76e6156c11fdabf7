import type { Worlds_World as World } from "busbar/protocol";

import { element, render } from "./dom";

/** Fills a list of worlds. `chosen` is in it even if the server has not named it, and may be empty. */
export function showWorlds(
  list: HTMLSelectElement,
  worlds: readonly World[],
  chosen: string,
): void {
  const isChosen = ({ name }: World): boolean => name.toLowerCase() === chosen.toLowerCase();
  const option = (value: string, text: string, selected: boolean, disabled = false): HTMLElement =>
    element("option", { value, selected, disabled }, text);
  render(list, [worlds, chosen], () => [
    !worlds.some(isChosen) && option(chosen, chosen || "The server's default", true),
    ...worlds.map((world) => {
      const { name, open } = world;
      return option(name, open ? name : `${name} (closed)`, isChosen(world), !open);
    }),
  ]);
}
