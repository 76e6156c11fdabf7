import { div, element, span } from "../ui/dom";
import type { Panel } from "../ui/panel-stack";
import { defaultZoom, type Rectangle } from "../view/camera";
import { markFullContact, markStarved } from "../view/marks";
import { freshPen } from "../view/pen";

const steps = [
  "Pick a producer on the left, such as a generator, and click the map.",
  "Put a consumer, such as a lamp, a few blocks away.",
  "Pick a wire, and drag from one to the other. The lamp lights up.",
  "Right click to put the tool away, and click any block to see how it is doing.",
];

const keys = [
  ["W A S D", "Pan (or middle button)"],
  ["Q E", "Go down or up"],
  ["R M", "Turn, mirror"],
  ["F", "Pick the block under the pointer"],
  ["Ctrl+Z Ctrl+Y", "Undo, redo"],
  ["O", "Next overlay"],
  ["T /", "Chat, console"],
  ["Esc", "Cancel, or close the top panel"],
] as const;

function markEntry(mark: typeof markStarved, area: Rectangle, meaning: string): HTMLElement {
  const canvas = element("canvas");
  mark(freshPen(canvas, 40, 24), area, defaultZoom);
  return div("mark", canvas, span("muted", meaning));
}

function keyEntry([combination, meaning]: (typeof keys)[number]): HTMLElement {
  const caps = combination.split(" ").map((key) => element("kbd", {}, key));
  return div("row", span("muted", meaning), span("", ...caps));
}

export function helpPanel(): Panel {
  const root = div(
    "body",
    element("h3", {}, "Your first circuit"),
    element("ol", {}, ...steps.map((step) => element("li", {}, step))),
    element("h3", {}, "Warnings"),
    markEntry(markStarved, { x: 0, y: 7, width: 28, height: 0 }, "A machine gets too little."),
    markEntry(
      markFullContact,
      { x: 0, y: 0, width: 40, height: 24 },
      "A contact is full: use a thicker one.",
    ),
    element("h3", {}, "Keys"),
    ...keys.map(keyEntry),
  );
  return { title: "Help", root };
}
