import { div, element, span } from "../ui/dom";
import type { Panel } from "../ui/panel-stack";
import { defaultZoom, type Rectangle } from "../view/camera";
import { markFullContact, markStarved } from "../view/marks";
import { freshPen, type Pen } from "../view/pen";
import { deadWire, hangWire } from "../view/wires";

const steps = [
  "Pick a producer from the palette, such as a generator, and click the map.",
  "Put a consumer, such as a lamp, a few blocks away.",
  "Pick a wire, and drag from one to the other. The lamp lights up.",
  "Pick Inspect, and click any block to see how it is doing.",
];

const tips = [
  "On a touch screen, one finger uses the tool. Two fingers pan and zoom, and never build.",
  "A steam plant needs power for its pump, so it cannot start by itself. Start it with a generator or a charged battery.",
  "The page's address holds the world and the place. Send it to show someone what you see.",
  "A pole serves the machines in its area without wires. Hover over it to see the area.",
  "A new pole links itself to the nearest in reach. With Link, drag from pole to pole to link or unlink them. A pylon reaches far, and serves no area.",
  "With Faces, set a conduit's edge to in or out, and it passes only that way.",
  "A vent takes only what nothing else has room for.",
  "With Move, drag over a build and click where it should go. It keeps what it holds.",
];

const keys = [
  ["← ↑ ↓ →", "Move the cursor (Shift: far)"],
  ["Enter", "Click"],
  ["Space", "Start or end a drag"],
  ["B G", "Find a block, go to a place"],
  ["W A S D", "Pan (or middle button)"],
  ["Q E", "Go down or up"],
  ["R M", "Turn or pick an edge, mirror"],
  ["F", "Pick the block under the cursor"],
  ["Ctrl+C Ctrl+V", "Copy, paste"],
  ["Ctrl+X", "Cut, to move"],
  ["Ctrl+Z Ctrl+Y", "Undo, redo"],
  ["O", "Next overlay"],
  ["T /", "Chat, console"],
  ["Esc", "Cancel, or close the top panel"],
] as const;

function markDeadWire(pen: Pen, { x, y, width }: Rectangle, zoom: number): void {
  hangWire(pen, deadWire, { x, y }, { x: x + width, y }, zoom);
}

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
    markEntry(markDeadWire, { x: 2, y: 10, width: 36, height: 0 }, "An end of this link is off."),
    element("h3", {}, "Going further"),
    element("ul", {}, ...tips.map((tip) => element("li", {}, tip))),
    element("h3", {}, "Keys"),
    ...keys.map(keyEntry),
  );
  return { title: "Help", root };
}
