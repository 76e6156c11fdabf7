import type { Cell, Mirror, Point } from "busbar";

import type { Game } from "../game";
import { formatLength } from "../tools/linking";
import { div, element, iconButton, render, span } from "../ui/dom";
import { placeLink } from "../ui/place-link";
import { titleOf } from "../world/content";
import { formatPoint } from "../world/geometry";
import { linkWorks, polesServing } from "../world/poles";

function describeLink(mirror: Mirror, at: Point, end: Point): string {
  const length = formatLength(at, end);
  if (!linkWorks(mirror, at, end)) return `${length}, an end is off`;
  return mirror.blockAt(end) ? length : `${length}, out of view`;
}

/** The long links of a conduit, each with a button that cuts it. */
export function showLinks(parent: HTMLElement, game: Game, { at, farEnds }: Cell): void {
  const links = farEnds.map((to) => ({ to, text: describeLink(game.mirror, at, to) }));
  const unlinkButton = (to: Point): HTMLElement =>
    iconButton("close", `Unlink ${formatPoint(to)}`, () =>
      game.edit({ position: at, edit: { case: "unlink", value: { to } } }),
    );
  render(parent, [at, links, game.role], () => [
    links.length > 0 && element("h3", {}, "Links"),
    ...links.map(({ to, text }) =>
      div("partner", placeLink(game, to), span("muted", text), game.mayBuild && unlinkButton(to)),
    ),
  ]);
}

/** The poles that cover a machine, since no wire on the map leads to them. */
export function showPoles(parent: HTMLElement, game: Game, machine: Cell): void {
  const poles = polesServing(game.mirror, machine).map(({ at, type }) => ({ at, name: type.name }));
  render(parent, poles, () => [
    poles.length > 0 && element("h3", {}, "Covered by"),
    ...poles.map(({ at, name }) =>
      div("partner", placeLink(game, at), span("muted", titleOf(name))),
    ),
  ]);
}
