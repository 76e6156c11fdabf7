import type { Block, LinkedConduit, Machine, Section as Change } from "busbar/v1/world_pb";

import { joins, withOneWayFaces } from "./faces";
import { add, beside, type Box, faceNames, origin, type Point, pointsIn } from "./geometry";

const air = 0;
const volume = 16 * 16 * 16;

/** One height of a section, and where it has blocks. */
export interface Layer {
  readonly box: Box;
  readonly points: readonly Point[];
}

function solid(sent: Block | undefined): Block | undefined {
  return sent && sent.type !== air ? withOneWayFaces(sent) : undefined;
}

function indexOf({ x, y, z }: Point): number {
  return (x & 15) * 256 + (y & 15) * 16 + (z & 15);
}

function offsetOf(index: number): Point {
  return { x: index >> 8, y: (index >> 4) & 15, z: index & 15 };
}

/** A cube of 16 blocks a side. It takes positions of the world. */
export class Section {
  labels = new Map<number, bigint>();
  private blocks = new Array<Block | undefined>(volume);
  private readonly machines = new Map<number, Machine>();
  private readonly links = new Map<number, LinkedConduit>();
  // These three are worked out when first asked for, and again after a change.
  private readonly layers = new Map<number, Layer>();
  private networks: Map<number, bigint> | undefined;
  private poles: Point[] | undefined;

  constructor(
    private readonly low: Point,
    private readonly isPole: (block: Block) => boolean,
  ) {}

  blockAt(at: Point): Block | undefined {
    return this.blocks[indexOf(at)];
  }

  machineAt(at: Point): Machine | undefined {
    return this.machines.get(indexOf(at));
  }

  allMachines(): Iterable<Machine> {
    return this.machines.values();
  }

  farEndsAt(at: Point): readonly Point[] {
    return this.links.get(indexOf(at))?.farEnds ?? [];
  }

  allLinks(): Iterable<LinkedConduit> {
    return this.links.values();
  }

  allPoles(): readonly Point[] {
    if (!this.poles) {
      const poles: Point[] = (this.poles = []);
      this.blocks.forEach((block, index) => {
        if (block && this.isPole(block)) poles.push(add(this.low, offsetOf(index)));
      });
    }
    return this.poles;
  }

  networkAt(at: Point): bigint | undefined {
    this.networks ??= this.spreadLabels();
    return this.networks.get(indexOf(at));
  }

  layer(y: number): Layer {
    let layer = this.layers.get(y);
    if (!layer) {
      const low = { ...this.low, y };
      const box = { low, high: add(low, { x: 15, y: 0, z: 15 }) };
      layer = { box, points: [...pointsIn(box)].filter((at) => this.blockAt(at)) };
      this.layers.set(y, layer);
    }
    return layer;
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
    this.layers.clear();
    this.networks = this.poles = undefined;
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

  /** Gives each label to all conduits that are joined to its block by faces within the section. */
  private spreadLabels(): Map<number, bigint> {
    const networks = new Map(this.labels);
    // A map's iterator also visits what is added meanwhile, which makes this a flood fill.
    for (const [index, network] of networks) {
      const at = offsetOf(index);
      const block = this.blocks[index];
      for (const face of faceNames) {
        const next = beside(at, face);
        const other = (next.x | next.y | next.z) >> 4 === 0 ? this.blockAt(next) : undefined;
        if (block && other && joins(block, face, other)) networks.set(indexOf(next), network);
      }
    }
    return networks;
  }
}
