// A pack has no pictures, so a type's looks come from its name and its properties.
import type { BlockType, Content } from "busbar/protocol";

import { isPole, Kind, resourceName, Use } from "../world/content";

/** Outlines on a grid of 24, for the first of these words that a type's name has. */
const glyphs = Object.entries({
  solar: "M3 19 6 6h12l3 13zM4.5 12.5h15M10 6 9 19M14 6l1 13",
  reactor: "M4.5 4.5c3-3 18 12 15 15s-18-12-15-15M19.5 4.5c3 3-12 18-15 15s12-18 15-15M12 12h.01",
  generator: "M13.5 2 5 13.5h6L10.5 22 19 10.5h-6z",
  station: "M3 21V11l5 3v-3l5 3V4h6l2 17zM7 17.5h.01M12 17.5h.01M17 17.5h.01",
  accumulator: "M3 7h18v13H3zM6.5 4h2M15.5 4h2M13 10l-3 3.5h4L11 17",
  capacitor: "M2 12h7M15 12h7M9 5v14M15 5v14",
  bank: "M3 7h7v13H3zM14 7h7v13h-7zM5.5 4h2M16.5 4h2",
  battery: "M3 7h16v10H3zM22 10.5v3M7 12h4M9 10v4",
  transformer: "M3 12a6 6 0 1 0 12 0 6 6 0 1 0-12 0M9 12a6 6 0 1 0 12 0 6 6 0 1 0-12 0",
  lamp: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
  furnace: "M12 2c1 5 7 7 7 13a7 7 0 0 1-14 0c0-2 1-4 2.5-5 0 2 1 3 2 3C9 9 10 5 12 2z",
  crusher: "M3 4h18v3l-3 3-3-3-3 3-3-3-3 3-3-3zM3 21h18v-3l-3-3-3 3-3-3-3 3-3-3-3 3z",
  assembler: "M3 21h12M8 21l-3-9 8-7 6 4M22 12l-3-3-3 4",
  quarry: "M4 21 17 7M7 4c6-1 14 7 13 13-2-5-8-11-13-13",
  sprinkler: "M12 21v-9M8 21h8M12 8V3M8 9 5 5M16 9l3-4M7 13l-4-1M17 13l4-1",
  transfer: "M3 8h17l-4-4M3 16h17l-4 4",
  pump: "M12 3c3 4 7 7 7 11.5a7 6.5 0 0 1-14 0C5 10 9 7 12 3zM12 18v-6M9.5 14l2.5-2.5 2.5 2.5",
  boiler:
    "M4 13h16v4a4 4 0 0 1-4 4H8a4 4 0 0 1-4-4zM8 9c-2-2 2-4 0-6M12 9c-2-2 2-4 0-6M16 9c-2-2 2-4 0-6",
  turbine: "M12 12V2c5 2 5 7 0 10h10c-2 5-7 5-10 0v10c-5-2-5-7 0-10H2c2-5 7-5 10 0",
});

/** Outlines for what a type does, which go before those for its name. */
const roleGlyphs = {
  pole: "M12 3v19M4 7h16M5 4v3M19 4v3M7 7l5 5 5-5",
  substation: "M6 3v18M18 3v18M3 6h18M3 21h18M13 9l-3 4.5h4L11 18",
  pylon: "M6 22 12 2l6 20M4 7h16M5 12h14M9 12l8 8M15 12l-8 8",
  vent: "M7 21v-7h10v7M4 21h16M12 10V3M9.5 5.5 12 3l2.5 2.5M7 10 4 6M17 10l3-4",
};

/** A pole that covers so much is drawn as a substation. */
const wideCover = 6;

const resourceColours = new Map([
  ["energy", "#ffb938"],
  ["water", "#4db2ff"],
  ["steam", "#d5c8f5"],
]);

export interface Looks {
  readonly colour: string;
  /** Without one, the initials stand in. */
  readonly glyph: Path2D | undefined;
  readonly initials: string;
  /** Of a conduit, in blocks. It grows with the rate. */
  readonly thickness: number;
  readonly isTank: boolean;
  readonly isSwitch: boolean;
}

/** Colours for 0, 1, 2 and so on, each far from the few before it. */
export function distinctColour(index: number): string {
  return `hsl(${(index * 137.5 + 20) % 360} 75% 66%)`;
}

function colourOf(content: Content, type: BlockType): string {
  const port = type.ports.find(({ use }) => use === Use.PRODUCES) ?? type.ports[0];
  if (!port) return "#7d8798";
  if (type.kind === Kind.STORAGE) return "#5fd6a4";
  return resourceColours.get(resourceName(content, port)) ?? distinctColour(port.resource);
}

function outlineOf(type: BlockType, words: string[]): string | undefined {
  if (type.surplus) return roleGlyphs.vent;
  if (type.covers > 0) return type.covers < wideCover ? roleGlyphs.pole : roleGlyphs.substation;
  if (type.reach > 0) return roleGlyphs.pylon;
  return glyphs.find(([word]) => words.includes(word))?.[1];
}

const known = new WeakMap<BlockType, Looks>();

export function looksOf(content: Content, type: BlockType): Looks {
  let looks = known.get(type);
  if (!looks) {
    const words = type.name.replace(/.*:/, "").split(/[_-]/);
    const outline = outlineOf(type, words);
    const { rate = 0n, capacity = 0n } = type.ports[0] ?? {};
    looks = {
      colour: colourOf(content, type),
      glyph: outline === undefined ? undefined : new Path2D(outline),
      initials: words
        .map((word) => word.charAt(0).toUpperCase())
        .join("")
        .slice(0, 2),
      thickness: Math.min(Math.max(0.1 * Math.log10(Number(rate) / 5000), 0.08), 0.42),
      isTank: !isPole(type) && capacity > 8n * rate,
      isSwitch: !isPole(type) && capacity === 0n,
    };
    known.set(type, looks);
  }
  return looks;
}
