import { type Block, FaceMode, type Machine, type Section as Change } from "busbar/v1/world_pb";

import {
  add,
  beside,
  type Box,
  type FaceName,
  faceNames,
  faces,
  type Point,
  pointsIn,
} from "./geometry";

const air = 0;
const volume = 16 * 16 * 16;

/** One height of a section, and where it has blocks. */
export interface Layer {
  readonly box: Box;
  readonly points: readonly Point[];
}

export function modeOf(block: Block, face: FaceName): FaceMode {
  return block.disabled ? FaceMode.OFF : block[face];
}

/** Whether neither face is off where `block` meets the `other` block beyond `face`. */
export function facesOpen(block: Block, face: FaceName, other: Block): boolean {
  return (
    modeOf(block, face) !== FaceMode.OFF && modeOf(other, faces[face].opposite) !== FaceMode.OFF
  );
}

function indexOf({ x, y, z }: Point): number {
  return (x & 15) * 256 + (y & 15) * 16 + (z & 15);
}

/** A cube of 16 blocks a side. It takes positions of the world. */
export class Section {
  labels = new Map<number, bigint>();
  private blocks = new Array<Block | undefined>(volume);
  private readonly machines = new Map<number, Machine>();
  // These two are worked out when first asked for, and again after a change.
  private readonly layers = new Map<number, Layer>();
  private networks: Map<number, bigint> | undefined;

  constructor(private readonly low: Point) {}

  blockAt(at: Point): Block | undefined {
    return this.blocks[indexOf(at)];
  }

  machineAt(at: Point): Machine | undefined {
    return this.machines.get(indexOf(at));
  }

  allMachines(): Iterable<Machine> {
    return this.machines.values();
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
      this.blocks[index] = block?.type === air ? undefined : block;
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
    this.networks = undefined;
  }

  setMachine(at: Point, machine: Machine): void {
    this.machines.set(indexOf(at), machine);
  }

  private unpack(palette: Block[], runs: number[]): void {
    this.blocks = new Array<Block | undefined>(volume);
    this.machines.clear();
    for (let run = 0, start = 0; run < runs.length; run += 2) {
      const block = palette[runs[run] ?? 0];
      const end = start + (runs[run + 1] ?? 0);
      if (block?.type !== air) this.blocks.fill(block, start, end);
      start = end;
    }
  }

  /** Gives each label to all conduits that are linked to its block within the section. */
  private spreadLabels(): Map<number, bigint> {
    const networks = new Map(this.labels);
    // A map's iterator also visits what is added meanwhile, which makes this a flood fill.
    for (const [index, network] of networks) {
      const at = { x: index >> 8, y: (index >> 4) & 15, z: index & 15 };
      const block = this.blocks[index];
      for (const face of faceNames) {
        const next = beside(at, face);
        const other = (next.x | next.y | next.z) >> 4 === 0 ? this.blockAt(next) : undefined;
        if (block && other?.type === block.type && facesOpen(block, face, other)) {
          networks.set(indexOf(next), network);
        }
      }
    }
    return networks;
  }
}
