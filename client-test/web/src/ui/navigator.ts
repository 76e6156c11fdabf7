import type { Game } from "../game";
import { zoomStep } from "../view/camera";
import { minimap } from "../view/minimap";
import { legends } from "../view/overlays";
import { formatPoint, parsePoint } from "../world/geometry";
import { div, iconButton, render, setText, span, type Widget } from "./dom";
import { form, textField } from "./forms";

function legendEntry([colour, meaning]: readonly [string, string]): HTMLElement {
  const swatch = span("swatch");
  swatch.style.background = colour;
  return div("", swatch, meaning);
}

/** The minimap, the height, the zoom and the place, with the overlay's legend below them. */
export function navigator(game: Game, onArrive: () => void): Widget & { field: HTMLElement } {
  const { camera } = game;
  const map = minimap(game);
  const height = span("");
  const place = textField("Go to", { title: "Type X Y Z to go there" });
  const legend = div("legend muted");

  const moving = (move: () => void) => () => {
    move();
    game.changed();
  };

  function go(): void {
    const at = parsePoint(place.value);
    if (!at) throw new Error("give X Y Z of a place in the world, such as 10 0 -5");
    game.goTo(at);
    onArrive();
  }

  function refresh(): void {
    map.refresh();
    setText(height, `Height ${camera.y}`);
    if (document.activeElement !== place)
      place.value = formatPoint(game.gesture?.to ?? camera.middle());
    render(legend, game.overlay, () => legends[game.overlay].map(legendEntry));
  }

  place.onfocus = () => place.select();
  place.onblur = () => place.form?.reset();
  const root = div(
    "card navigator",
    map.root,
    div(
      "stepper",
      iconButton(
        "down",
        "Go down",
        moving(() => camera.climb(-1)),
      ),
      height,
      iconButton(
        "up",
        "Go up",
        moving(() => camera.climb(1)),
      ),
    ),
    form(
      "stepper",
      go,
      iconButton(
        "minus",
        "Zoom out",
        moving(() => camera.zoomBy(1 / zoomStep)),
      ),
      place,
      iconButton(
        "plus",
        "Zoom in",
        moving(() => camera.zoomBy(zoomStep)),
      ),
    ),
    legend,
  );
  return { root, refresh, field: place };
}
