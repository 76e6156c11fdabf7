/** Outlines on a grid of 24. */
const outlines = {
  inspect: "M5 3l15 8-6.5 2.5L11 20z",
  place: "M4 4h16v16H4zM12 8v8M8 12h8",
  break: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  faces: "M8 8h8v8H8zM9 3.5h6M9 20.5h6M3.5 9v6M20.5 9v6",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  paste: "M9 3h6v4H9zM9 5H5v16h14V5h-4",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  link: "M5 21V4M19 21V4M2 7h6M16 7h6M5 7c3 9 11 9 14 0",
  undo: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  redo: "M15 14l5-5-5-5M20 9H10a6 6 0 0 0 0 12h3",
  close: "M6 6l12 12M18 6 6 18",
  up: "M6 15l6-6 6 6",
  down: "M6 9l6 6 6-6",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  bottlenecks: "M3 4h18l-7 8.5V19l-4 2v-8.5z",
  events: "M4 5h16v11H10l-4 4v-4H4z",
  triggers: "M13.5 2 5 13.5h6L10.5 22 19 10.5h-6z",
  blueprints: "M4 4h16v16H4zM4 12h8v8M12 4v4h8",
  console: "M5 7l5 5-5 5M13 18h6",
  help: "M8.5 8.5A3.5 3.5 0 1 1 12 12v3M12 19v.01",
  edit: "M4 20l1-5L16 4l4 4L9 19z",
};

export type IconName = keyof typeof outlines;

export function icon(name: IconName): SVGSVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", outlines[name]);
  return svg;
}
