import type { Point } from "busbar";

import { formatAddress } from "../browser/address";
import type { Game } from "../game";
import { formatPoint } from "../world/geometry";
import { element } from "./dom";

/** A position that takes the camera there. It is a real link, so it can be copied and shared. */
export function placeLink(game: Game, at: Point, onFollow?: () => void): HTMLElement {
  const href = formatAddress({ world: game.mirror.world, at });
  const onclick = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    game.goTo(at);
    onFollow?.();
  };
  return element("a", { href, onclick }, formatPoint(at));
}
