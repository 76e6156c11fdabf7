import type { BlockType } from "busbar/protocol";

import type { Game } from "../game";
import { portrait } from "../view/sprites";
import { answersTo, describeType, Kind, titleOf } from "../world/content";
import { button, type Child, div, element, render, setPressed, span, type Widget } from "./dom";
import { textField } from "./forms";

const groups = [
  [Kind.CONDUIT, "Conduits"],
  [Kind.PRODUCER, "Producers"],
  [Kind.CONSUMER, "Consumers"],
  [Kind.STORAGE, "Storage"],
  [Kind.CONVERTER, "Converters"],
  [Kind.INERT, "Inert"],
] as const;

/** A pack may have thousands of types. The search reaches the rest. */
const shownPerGroup = 120;

/** The block types of the content pack. After a pick with the keys, it calls `onKeyPick`. */
export function palette(game: Game, onKeyPick: () => void): Widget & { field: HTMLElement } {
  const search = textField("Search blocks", {
    type: "search",
    placeholder: "Search",
    oninput: () => game.changed(),
  });
  const list = element("div.types", { tabIndex: 0, role: "group", ariaLabel: "Blocks" });
  const details = div("details");
  let hovered: BlockType | undefined;

  function hover(type: BlockType | undefined): void {
    hovered = type;
    game.changed();
  }

  function entry(type: BlockType): HTMLElement {
    const pick = ({ detail: clicks }: MouseEvent): void => {
      game.hold({ tool: "place", type });
      if (clicks === 0) onKeyPick();
    };
    return Object.assign(
      button(pick, portrait(game.mirror.content, type, 30), span("", titleOf(type.name))),
      {
        name: type.name,
        disabled: !game.mayBuild,
        onpointerenter: () => hover(type),
        onpointerleave: () => hover(undefined),
      },
    );
  }

  function entries(): Child[] {
    const wanted = search.value.trim();
    const found = game.mirror.content.types
      .slice(1)
      .filter((type) => !type.missing && answersTo(type, wanted));
    if (found.length === 0 && wanted) return [element("p.muted", {}, "No block has that name.")];
    return groups.flatMap(([kind, title]) => {
      const types = found.filter((type) => type.kind === kind);
      const more = types.length - shownPerGroup;
      return [
        types.length > 0 && element("h3", {}, title),
        ...types.slice(0, shownPerGroup).map(entry),
        more > 0 && element("p.muted", {}, `Search for ${more} more.`),
      ];
    });
  }

  function describe(type: BlockType | undefined): Child[] {
    if (!type)
      return [game.mayBuild && span("muted", "Pick a block, then click or drag on the map.")];
    const { size } = type;
    return [
      element("strong", {}, titleOf(type.name)),
      ...describeType(game.mirror.content, type).map((line) => div("muted", line)),
      size && div("muted", `Takes ${size.x} × ${size.z} blocks, ${size.y} high`),
    ];
  }

  function refresh(): void {
    const held = game.hand.tool === "place" ? game.hand.type : undefined;
    render(list, [search.value, game.joins, game.mayBuild], entries);
    for (const each of list.querySelectorAll("button")) setPressed(each, each.name === held?.name);
    render(details, [(hovered ?? held)?.name, game.mayBuild], () => describe(hovered ?? held));
  }

  search.onfocus = () => search.select();
  search.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    refresh();
    const found = [...list.querySelectorAll("button")];
    const wanted = search.value.trim().toLowerCase();
    (found.find(({ name }) => titleOf(name).toLowerCase() === wanted) ?? found[0])?.click();
    search.value = "";
  };
  return {
    field: search,
    root: element("aside.palette", { ariaLabel: "Palette" }, search, list, details),
    refresh,
  };
}
