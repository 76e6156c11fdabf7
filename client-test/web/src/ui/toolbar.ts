import { Area_Shape as Shape } from "busbar/protocol";

import type { Game } from "../game";
import { pickTool, turn } from "../tools/actions";
import { stepHistory } from "../tools/history";
import { canReplace, type Hand, shapeOf, type Tool, tools } from "../tools/plan";
import { isMachine, Kind, titleOf } from "../world/content";
import { sideAfter } from "../world/geometry";
import {
  button,
  type Child,
  div,
  element,
  iconButton,
  render,
  setPressed,
  span,
  type Widget,
} from "./dom";
import { icon } from "./icons";

const hints: Record<Tool, string> = {
  inspect: "Click a block to inspect it. Drag to pan, scroll or pinch to zoom.",
  place: "Click or drag",
  break: "Click a block or drag over an area to break it.",
  faces: "Click an edge to change that face, or the middle to switch the block on or off.",
  copy: "Drag over an area to copy it. Q and E add heights as you drag.",
  paste: "Click to paste",
  move: "Drag over an area to cut it. Q and E add heights as you drag.",
  link: "Drag from one pole to another to link them, or to unlink them.",
};

function hintFor({ tool, type, cut }: Hand): string {
  if (cut) return "Click to move it there, with all that it holds. Escape leaves it where it is.";
  return tool === "place" && type?.reach ? "Click, or drag from a pole to link it" : hints[tool];
}

const shapes = [
  [Shape.ROUTE, "Route"],
  [Shape.LINE, "Line"],
  [Shape.BOX, "Area"],
  [Shape.HOLLOW_BOX, "Outline"],
] as const;

export function toolbar(game: Game): Widget {
  function toggle(
    text: string,
    pressed: boolean,
    change: Partial<Hand>,
    key?: string,
  ): HTMLElement {
    const made = button(
      () => game.hold(change),
      text,
      key && element("kbd", { ariaHidden: "true" }, key),
    );
    setPressed(made, pressed);
    return made;
  }

  function turnButton(text: string): HTMLElement {
    return button(() => turn(game), text, element("kbd", { ariaHidden: "true" }, "R"));
  }

  function optionsOf(hand: Hand): Child[] {
    const { tool, type, quarterTurns, mirrored, replace } = hand;
    const replacing = canReplace(hand) && toggle("Replace", replace, { replace: !replace });
    if (tool === "paste") {
      const mirroring = toggle("Mirror", mirrored, { mirrored: !mirrored }, "M");
      return [turnButton(`Turned ${quarterTurns * 90}°`), mirroring, replacing];
    }
    if (tool !== "place" || !type) return [];
    const offered = shapes.filter(
      ([shape]) => !type.size && (shape !== Shape.ROUTE || type.kind === Kind.CONDUIT),
    );
    return [
      div(
        "segments",
        ...offered.map(([shape, text]) => toggle(text, shape === shapeOf(hand), { shape })),
      ),
      isMachine(type) && turnButton(`Facing ${sideAfter(quarterTurns)}`),
      replacing,
    ];
  }

  const options = div("card options");
  const buttons = tools.map((tool, i) => {
    const key = element("kbd", { ariaHidden: "true" }, String(i + 1));
    return Object.assign(
      button(() => pickTool(game, tool), icon(tool), titleOf(tool), key),
      { className: "tool" },
    );
  });
  const steps = (["undo", "redo"] as const).map((step) =>
    iconButton(step, titleOf(step), () => stepHistory(game, step)),
  );
  const bar = element(
    "div.card.tools",
    { role: "group", ariaLabel: "Tools" },
    ...buttons,
    span("divider"),
    ...steps,
  );

  function refresh(): void {
    const { hand, mayBuild } = game;
    for (const [i, each] of buttons.entries()) setPressed(each, tools[i] === hand.tool);
    for (const each of [...buttons.slice(1), ...steps]) each.disabled = !mayBuild;
    const hint = mayBuild ? hintFor(hand) : `You are a spectator. ${hints.inspect}`;
    render(options, [hand, hint], () => [span("muted", hint), ...optionsOf(hand)]);
  }

  return { root: div("toolbar", options, bar), refresh };
}
