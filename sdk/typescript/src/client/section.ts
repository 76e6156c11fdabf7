import type { Block, LinkedConduit, Machine, Section as Change } from "busbar/protocol";

import { areLinked, withOneWayFaces } from "./faces.js";
import { type Box, origin, type Point } from "./geometry.js";

const air = 0;
const volume = 16 * 16 * 16;
const noFarEnds: readonly Point[] = [];

/** Each axis by the lowest of its four bits in an index, with the faces towards less and more. */
const axes = [
  [8, "west", "east"],
  [4, "down", "up"],
  [0, "north", "south"],
] as const;

function solid(sent: Block | undefined): Block | undefined {
  return sent && sent.type !== air ? withOneWayFaces(sent) : undefined;
}

function indexOf({ x, y, z }: Point): number {
  return (x & 15) * 256 + (y & 15) * 16 + (z & 15);
}

/** A cube of 16 blocks a side. It takes positions of the world. */
export class Section {
  readonly box: Box;
  labels = new Map<number, bigint>();
  private blocks = new Array<Block | undefined>(volume);
  private readonly machines = new Map<number, Machine>();
  private readonly links = new Map<number, LinkedConduit>();
  // These two are worked out when first asked for, and again after a change.
  private networks: Map<number, bigint> | undefined;
  private indicesByType: Map<number, number[]> | undefined;

  constructor(low: Point) {
    this.box = { low, high: { x: low.x + 15, y: low.y + 15, z: low.z + 15 } };
  }

  blockAt(at: Point): Block | undefined {
    return this.blocks[indexOf(at)];
  }

  machineAt(at: Point): Machine | undefined {
    return this.machines.get(indexOf(at));
  }

  farEndsAt(at: Point): readonly Point[] {
    return this.links.get(indexOf(at))?.farEnds ?? noFarEnds;
  }

  allLinks(): Iterable<LinkedConduit> {
    return this.links.values();
  }

  networkAt(at: Point): bigint | undefined {
    this.networks ??= this.spreadLabels();
    return this.networks.get(indexOf(at));
  }

  /** It takes no time for the blocks of other types. */
  *pointsOf(isWanted: (type: number) => boolean): Generator<Point> {
    const { x, y, z } = this.box.low;
    this.indicesByType ??= this.sortByType();
    for (const [type, indices] of this.indicesByType) {
      if (!isWanted(type)) continue;
      for (const i of indices) yield { x: x + (i >> 8), y: y + ((i >> 4) & 15), z: z + (i & 15) };
    }
  }

  apply({ blocks, changes, labels, labelChanges }: Change): void {
    if (blocks) this.unpack(blocks.palette, blocks.runs);
    for (const { index, block } of changes) {
      this.blocks[index] = solid(block);
      this.machines.delete(index);
    }
    if (labels) {
      this.labels = new Map(labels.indices.map((index, i) => [index, labels.networks[i] ?? 0n]));
    }
    labelChanges?.indices.forEach((index, i) => {
      const network = labelChanges.networks[i];
      if (network) this.labels.set(index, network);
      else this.labels.delete(index);
    });
    this.networks = this.indicesByType = undefined;
  }

  setMachine(at: Point, machine: Machine): void {
    this.machines.set(indexOf(at), machine);
  }

  setLinks(conduit: LinkedConduit): void {
    const index = indexOf(conduit.position ?? origin);
    if (conduit.farEnds.length > 0) this.links.set(index, conduit);
    else this.links.delete(index);
  }

  private unpack(palette: Block[], runs: number[]): void {
    this.blocks = new Array<Block | undefined>(volume);
    this.machines.clear();
    for (let run = 0, start = 0; run < runs.length; run += 2) {
      const block = solid(palette[runs[run] ?? 0]);
      const end = start + (runs[run + 1] ?? 0);
      if (block) this.blocks.fill(block, start, end);
      start = end;
    }
  }

  private sortByType(): Map<number, number[]> {
    const byType = new Map<number, number[]>();
    this.blocks.forEach((block, index) => {
      if (!block) return;
      const indices = byType.get(block.type) ?? [];
      byType.set(block.type, indices);
      indices.push(index);
    });
    return byType;
  }

  /** Gives each label to all conduits that are linked to its block by faces within the section. */
  private spreadLabels(): Map<number, bigint> {
    const networks = new Map(this.labels);
    // A map's iterator also visits what is added meanwhile, which makes this a flood fill.
    for (const [index, network] of networks) {
      const block = this.blocks[index];
      if (!block) continue;
      for (const [shift, less, more] of axes) {
        const [offset, step] = [(index >> shift) & 15, 1 << shift];
        const before = offset > 0 && this.blocks[index - step];
        const after = offset < 15 && this.blocks[index + step];
        if (before && areLinked(block, less, before, more)) networks.set(index - step, network);
        if (after && areLinked(block, more, after, less)) networks.set(index + step, network);
      }
    }
    return networks;
  }
}
