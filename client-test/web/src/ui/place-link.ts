import type { Point } from "busbar";

import type { Game } from "../game";
import { formatPoint } from "../world/geometry";
import { element } from "./dom";

/** A position that takes the camera there. */
export function placeLink(game: Game, at: Point): HTMLElement {
  return element("button.link", { type: "button", onclick: () => game.goTo(at) }, formatPoint(at));
}
