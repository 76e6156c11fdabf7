// The world from afar. Chunks are painted once into large pictures, and again only when they change,
// so a frame costs by the size of the screen and not by the number of blocks.
import type { ChunkPoint, Mirror } from "busbar";
import type { Content, Network } from "busbar/protocol";

import { add } from "../world/geometry";
import type { Camera } from "./camera";
import { type Layer, paintChunk } from "./chunk-picture";
import { penOf, type Pen } from "./pen";

const chunksPerSide = 8;
const blocksPerSide = chunksPerSide * 16;
/** What is left when it is up waits for the next frame. */
const paintingMs = 6;
/** A screen pixel on the border of two of a picture's would show either, and the map get bands. */
const nudgePixels = 0.05;

interface Painted {
  /** Nothing while the chunk is out of view. */
  readonly revision: number | undefined;
  /** A network changes without its chunks. The mirror then has another object for it. */
  readonly networks: readonly Network[];
  readonly turn: number;
}

interface Tile {
  readonly pen: Pen;
  readonly chunks: (Painted | undefined)[];
}

interface Job {
  readonly tile: Tile;
  readonly index: number;
  readonly chunk: ChunkPoint;
}

export class Tiles {
  private tiles = new Map<string, Tile>();
  private layer: Layer | undefined;
  private content: Content | undefined;
  private turns = 0;

  constructor(private readonly mirror: Mirror) {}

  /** Tells whether it is up to date. If not, draw again soon. */
  draw(pen: Pen, camera: Camera, layer: Layer): boolean {
    this.turnTo(layer);
    const { low, high } = camera.visible();
    const shown = new Map<string, Tile>();
    const jobs: Job[] = [];
    const placed: [Tile, ChunkPoint][] = [];
    const first = (block: number): number => Math.floor(block / blocksPerSide) * chunksPerSide;
    for (let x = first(low.x); x <= high.x >> 4; x += chunksPerSide) {
      for (let z = first(low.z); z <= high.z >> 4; z += chunksPerSide) {
        const tile = this.tiles.get(`${x} ${z}`) ?? this.blankTile(layer);
        shown.set(`${x} ${z}`, tile);
        placed.push([tile, { x, z }]);
        this.findJobs(tile, { x, z }, jobs);
      }
    }
    this.tiles = shown;
    const isWhole = this.paint(jobs, layer);

    pen.imageSmoothingEnabled = camera.zoom < layer.grain;
    for (const [tile, { x, z }] of placed) {
      const corner = { x: x * 16, y: 0, z: z * 16 };
      const far = add(corner, { x: blocksPerSide - 1, y: 0, z: blocksPerSide - 1 });
      const area = camera.rectangleOf({ low: corner, high: far });
      pen.drawImage(
        tile.pen.canvas,
        area.x - nudgePixels,
        area.y - nudgePixels,
        area.width,
        area.height,
      );
    }
    pen.imageSmoothingEnabled = true;
    return isWhole;
  }

  private turnTo(layer: Layer): void {
    const { content } = this.mirror;
    if (JSON.stringify(layer) !== JSON.stringify(this.layer) || content !== this.content)
      this.tiles.clear();
    [this.layer, this.content] = [layer, content];
  }

  private blankTile({ grain }: Layer): Tile {
    const canvas = document.createElement("canvas");
    canvas.width = canvas.height = blocksPerSide * grain;
    return { pen: penOf(canvas), chunks: [] };
  }

  private findJobs(tile: Tile, corner: ChunkPoint, jobs: Job[]): void {
    const { mirror } = this;
    for (let index = 0; index < chunksPerSide ** 2; index++) {
      const chunk = {
        x: corner.x + (index % chunksPerSide),
        z: corner.z + Math.floor(index / chunksPerSide),
      };
      const painted = tile.chunks[index];
      const isStale =
        painted?.revision !== mirror.revisionOf(chunk) ||
        painted?.networks.some((network) => mirror.networks.get(network.id) !== network);
      if (isStale) jobs.push({ tile, index, chunk });
    }
  }

  /** Those that have waited longest go first, so that a busy chunk keeps no other waiting. */
  private paint(jobs: Job[], layer: Layer): boolean {
    const turnOf = ({ tile, index }: Job): number => tile.chunks[index]?.turn ?? -1;
    const deadline = performance.now() + paintingMs;
    const side = 16 * layer.grain;
    for (const { tile, index, chunk } of jobs.sort((a, b) => turnOf(a) - turnOf(b))) {
      if (performance.now() > deadline) return false;
      const revision = this.mirror.revisionOf(chunk);
      const picture = new ImageData(side, side);
      const networks = revision === undefined ? [] : paintChunk(picture, this.mirror, chunk, layer);
      const [across, down] = [index % chunksPerSide, Math.floor(index / chunksPerSide)];
      tile.pen.putImageData(picture, across * side, down * side);
      tile.chunks[index] = { revision, networks, turn: this.turns++ };
    }
    return true;
  }
}
