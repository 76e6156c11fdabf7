// Paints a chunk as it looks from afar. A machine is a plain square, and a conduit a line.
import type { Cell, ChunkPoint, Mirror } from "busbar";
import type { Network } from "busbar/protocol";

import type { Overlay } from "../game";
import { bodyOf } from "../world/cells";
import { connects, isStarved } from "../world/readings";
import { looksOf } from "./glyphs";
import { tintOf } from "./overlays";
import { colours, penOf } from "./pen";

/** What a picture shows. */
export interface Layer {
  readonly overlay: Overlay;
  readonly y: number;
  /** Pixels a block. With 1, each block is a plain dot. */
  readonly grain: number;
}

/** The heights around the one that is shown, with their opacities. The last lies on top. */
const heights = [
  [-1, 0.36],
  [1, 0.24],
  [0, 1],
] as const;
const maxKnownColours = 4096;
const knownColours = new Map<string, number>();

/** A colour on the ground, as the four bytes of a pixel. The browser reads it and mixes it. */
function pixelOf(colour: string, opacity: number): number {
  const key = opacity === 1 ? colour : `${colour} ${opacity}`;
  let pixel = knownColours.get(key);
  if (pixel === undefined) {
    const pen = penOf(Object.assign(document.createElement("canvas"), { width: 1, height: 1 }));
    Object.assign(pen, { fillStyle: colours.ground }).fillRect(0, 0, 1, 1);
    Object.assign(pen, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
    pixel = new Uint32Array(pen.getImageData(0, 0, 1, 1).data.buffer)[0] ?? 0;
    if (knownColours.size >= maxKnownColours) knownColours.clear();
    knownColours.set(key, pixel);
  }
  return pixel;
}

/** There is no room for a warning sign, so a starved machine is red. */
function colourOf(mirror: Mirror, cell: Cell, overlay: Overlay, tick: bigint): string {
  if (overlay === "blocks" && isStarved(cell, tick)) return colours.bad;
  const { colour, activity } = tintOf(
    overlay,
    cell,
    looksOf(mirror.content, cell.type).colour,
    tick,
  );
  return activity > 0 ? colour : colours.dormant;
}

/** Gives the networks that it shows. */
export function paintChunk(
  picture: ImageData,
  mirror: Mirror,
  chunk: ChunkPoint,
  { overlay, y, grain }: Layer,
): Network[] {
  const pixels = new Uint32Array(picture.data.buffer).fill(pixelOf(colours.ground, 1));
  const networks = new Set<Network>();
  const tick = mirror.estimatedTick;

  function paint(cell: Cell, pixel: number): void {
    const { at, network } = cell;
    const corner = ((at.z & 15) * picture.width + (at.x & 15)) * grain;
    const fill = (left: number, top: number, right: number, bottom: number): void => {
      for (let row = top; row < bottom; row++)
        pixels.fill(
          pixel,
          corner + row * picture.width + left,
          corner + row * picture.width + right,
        );
    };
    if (grain === 1) {
      pixels[corner] = pixel;
    } else if (network) {
      const start = (face: "west" | "north"): number => (connects(mirror, cell, face) ? 0 : 1);
      const end = (face: "east" | "south"): number => (connects(mirror, cell, face) ? grain : 2);
      fill(start("west"), 1, end("east"), 2);
      fill(1, start("north"), 2, end("south"));
    } else {
      const { high } = bodyOf(cell);
      fill(0, 0, grain - Number(at.x === high.x), grain - Number(at.z === high.z));
    }
  }

  for (const [above, opacity] of heights) {
    const low = { x: chunk.x * 16, y: y + above, z: chunk.z * 16 };
    for (const cell of mirror.cellsIn({ low, high: { ...low, x: low.x + 15, z: low.z + 15 } })) {
      if (above !== 0 && mirror.blockAt({ ...cell.at, y })) continue;
      if (cell.network) networks.add(cell.network);
      paint(cell, pixelOf(colourOf(mirror, cell, overlay, tick), opacity));
    }
  }
  return [...networks];
}
