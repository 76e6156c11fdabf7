import { Role } from "busbar/protocol";

import { type Game, overlays } from "../game";
import type { Panels } from "../panels/all";
import { titleOf } from "../world/content";
import { button, div, element, render, setPressed, setText, span, type Widget } from "./dom";
import { choice } from "./forms";
import { icon } from "./icons";
import type { PanelStack } from "./panel-stack";
import { showWorlds } from "./worlds";

const listed = ["bottlenecks", "events", "triggers", "blueprints", "console", "help"] as const;

export function topbar(
  game: Game,
  stack: PanelStack,
  panels: Panels,
  onLeave: () => unknown,
): Widget {
  const clock = span("muted clock");
  const world = choice("World", []);
  world.onfocus = () => game.listWorlds();
  world.onchange = () => {
    game.goToWorld(world.value);
    // It shows the world that the player is in, and the other may refuse them.
    world.value = game.mirror.world;
  };
  const player = Object.assign(button(onLeave), {
    className: "player",
    title: "Join as someone else",
  });
  const overlayButtons = overlays.map((overlay) => {
    const show = (): void => {
      game.overlay = overlay;
      game.changed();
    };
    return { overlay, control: button(show, titleOf(overlay)) };
  });
  const panelButtons = listed.map((name) => {
    const panel = panels[name];
    const control = button(() => stack.toggle(panel), icon(name), span("", panel.title));
    return {
      panel,
      control: Object.assign(control, { ariaLabel: panel.title, title: panel.title }),
    };
  });

  function refresh(): void {
    const { mirror, role } = game;
    const tick = `tick ${mirror.estimatedTick.toLocaleString("en")}${mirror.frozen ? ", frozen" : ""}`;
    setText(clock, game.isOnline ? tick : "");
    showWorlds(world, game.worlds, mirror.world);
    render(player, role, () => [
      span("name", game.player),
      span("muted", Role[role].toLowerCase()),
    ]);
    for (const { overlay, control } of overlayButtons)
      setPressed(control, overlay === game.overlay);
    for (const { panel, control } of panelButtons) {
      setPressed(control, panel === stack.top);
      control.hidden = panel.isAllowed?.() === false;
    }
  }

  const root = element(
    "header.topbar",
    {},
    div(
      "brand",
      element("img", { src: "icon.svg", alt: "" }),
      element("h1", {}, "Busbar"),
      world,
      clock,
    ),
    element(
      "div.segments",
      { role: "group", ariaLabel: "Overlay" },
      ...overlayButtons.map(({ control }) => control),
    ),
    element("nav", {}, ...panelButtons.map(({ control }) => control)),
    player,
  );
  return { root, refresh };
}
