import { Role } from "busbar/protocol";

import { type Game, overlays } from "../game";
import type { Panels } from "../panels/all";
import { titleOf } from "../world/content";
import { button, div, element, render, setPressed, setText, span, type Widget } from "./dom";
import { icon } from "./icons";
import type { PanelStack } from "./panel-stack";

const listed = ["events", "triggers", "blueprints", "console", "help"] as const;

export function topbar(game: Game, stack: PanelStack, panels: Panels, onLeave: () => void): Widget {
  const place = span("muted clock");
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
    const { mirror, session, role } = game;
    const clock = `tick ${mirror.estimatedTick.toLocaleString("en")}${mirror.frozen ? ", frozen" : ""}`;
    setText(place, game.isOnline ? `${mirror.world} · ${clock}` : "");
    render(player, role, () => [session.login.name, span("muted", Role[role].toLowerCase())]);
    for (const { overlay, control } of overlayButtons)
      setPressed(control, overlay === game.overlay);
    for (const { panel, control } of panelButtons) {
      setPressed(control, panel === stack.top);
      control.hidden = panel === panels.console && role !== Role.ADMIN;
    }
  }

  const root = element(
    "header.topbar",
    {},
    div("brand", element("img", { src: "icon.svg", alt: "" }), element("h1", {}, "Busbar"), place),
    element(
      "div.segments",
      { role: "group", ariaLabel: "Overlay" },
      ...overlayButtons.map(({ control }) => control),
    ),
    element("nav", {}, ...panelButtons.map(({ control }) => control), player),
  );
  return { root, refresh };
}
