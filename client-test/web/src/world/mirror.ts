import { create } from "@bufbuild/protobuf";
import type { ServerMessage } from "busbar/v1/protocol_pb";
import {
  type Block,
  type BlockType,
  type Chunk,
  ContentSchema,
  type Machine,
  type Network,
} from "busbar/v1/world_pb";

import { isPole, type Kind } from "./content";
import {
  type Box,
  contains,
  formatPoint,
  origin,
  type Point,
  pointsIn,
  subtract,
} from "./geometry";
import { type Layer, Section } from "./section";

const millisecondsPerTick = 50;

interface ChunkPoint {
  readonly x: number;
  readonly z: number;
}

/** All that is known of a position that holds a block. */
export interface Cell {
  readonly at: Point;
  readonly block: Block;
  readonly type: BlockType;
  readonly machine?: Machine;
  readonly network?: Network;
  /** Of a conduit's long links. They may be out of view. */
  readonly farEnds: readonly Point[];
}

/** The blocks that a cell's machine takes up, or the cell alone. */
export function bodyOf({ at, machine }: Pick<Cell, "at" | "machine">): Box {
  return { low: machine?.body?.low ?? at, high: machine?.body?.high ?? at };
}

function keyOf({ x, z }: ChunkPoint): number {
  return x * 2 ** 23 + z;
}

/** The client's copy of what it views, kept as docs/protocol.md tells. */
export class Mirror {
  world = "";
  content = create(ContentSchema);
  frozen = false;
  /** Each join may bring another content pack. */
  joins = 0;
  /** Rises when any block or long link changes. */
  revision = 0;
  readonly networks = new Map<bigint, Network>();
  private readonly labelCounts = new Map<bigint, number>();
  /** Networks that no label may name by the end of the message. */
  private readonly suspects = new Set<bigint>();
  private readonly chunks = new Map<number, Map<number, Section>>();
  private lastTick = 0n;
  private lastTickTime = 0;

  /** The present tick. Unless the clock is frozen, it is an estimate. */
  get tick(): bigint {
    const elapsed = this.frozen ? 0 : performance.now() - this.lastTickTime;
    return this.lastTick + BigInt(Math.floor(elapsed / millisecondsPerTick));
  }

  hasChunk(chunk: ChunkPoint): boolean {
    return this.chunks.has(keyOf(chunk));
  }

  blockAt(at: Point): Block | undefined {
    return this.sectionAt(at)?.blockAt(at);
  }

  cellAt(at: Point): Cell | undefined {
    const section = this.sectionAt(at);
    const block = section?.blockAt(at);
    const type = block && this.content.types[block.type];
    if (!section || !type) return undefined;
    const network = this.networks.get(section.networkAt(at) ?? 0n);
    return {
      at,
      block,
      type,
      machine: section.machineAt(at),
      network,
      farEnds: section.farEndsAt(at),
    };
  }

  /** The layers that an area touches at one height, if they hold anything. */
  *layersIn({ low, high }: Box, y: number): Generator<Layer> {
    for (let x = low.x & ~15; x <= high.x; x += 16) {
      for (let z = low.z & ~15; z <= high.z; z += 16) {
        const layer = this.sectionAt({ x, y, z })?.layer(y);
        if (layer?.points.length) yield layer;
      }
    }
  }

  /** The cells of an area at one height, of those positions that are `wanted`. */
  cellsIn(area: Box, y: number, wanted: (at: Point) => boolean = () => true): Cell[] {
    const flat = { low: { ...area.low, y }, high: { ...area.high, y } };
    const cells: Cell[] = [];
    for (const { points } of this.layersIn(area, y)) {
      for (const at of points) {
        const cell = contains(flat, at) && wanted(at) && this.cellAt(at);
        if (cell) cells.push(cell);
      }
    }
    return cells;
  }

  /** The cells of a box, at all of its heights. */
  cellsWithin(box: Box): Cell[] {
    const heights = Array.from({ length: box.high.y - box.low.y + 1 }, (_, i) => box.low.y + i);
    return heights.flatMap((y) => this.cellsIn(box, y));
  }

  polesIn(box: Box): Cell[] {
    const poles: Point[] = [];
    for (let x = box.low.x >> 4; x <= box.high.x >> 4; x++) {
      for (let z = box.low.z >> 4; z <= box.high.z >> 4; z++) {
        for (const section of this.chunks.get(keyOf({ x, z }))?.values() ?? [])
          poles.push(...section.allPoles().filter((at) => contains(box, at)));
      }
    }
    return poles.flatMap((at) => this.cellAt(at) ?? []);
  }

  /** Each long link once, from an end that is in view. */
  *links(): Generator<[near: Point, far: Point]> {
    for (const section of this.sections()) {
      for (const { position: near = origin, farEnds } of section.allLinks()) {
        for (const far of farEnds) {
          const { x, y, z } = subtract(far, near);
          if ((x || y || z) > 0 || !this.sectionAt(far)) yield [near, far];
        }
      }
    }
  }

  /** At any height. A large one comes once. */
  machinesOf(kind: Kind): Iterable<Cell> {
    const cells = new Map<string, Cell>();
    for (const section of this.sections()) {
      for (const machine of section.allMachines()) {
        const cell = this.cellAt(machine.position ?? origin);
        if (cell?.type.kind === kind) cells.set(formatPoint(bodyOf(cell).low), cell);
      }
    }
    return cells.values();
  }

  apply({ message }: ServerMessage): void {
    switch (message.case) {
      case "reply":
        if (message.value.result.case !== "joined") break;
        this.joins++;
        this.world = message.value.result.value.world;
        this.content = message.value.result.value.content ?? create(ContentSchema);
        for (const key of this.chunks.keys()) this.forgetChunk(key);
        this.setTick(message.value.tick);
        break;
      case "snapshot": {
        const { tick, chunk, networks } = message.value;
        const key = keyOf(chunk?.position ?? origin);
        this.forgetChunk(key);
        this.chunks.set(key, new Map());
        this.update(tick, chunk ? [chunk] : [], networks);
        break;
      }
      case "delta":
        for (const chunk of message.value.dropped) this.forgetChunk(keyOf(chunk));
        this.update(message.value.tick, message.value.chunks, message.value.networks);
        break;
      case "clock":
        this.frozen = message.value.frozen;
        this.setTick(message.value.tick);
    }
    this.forgetUnnamedNetworks();
  }

  private *sections(): Generator<Section> {
    for (const sections of this.chunks.values()) yield* sections.values();
  }

  private sectionAt({ x, y, z }: Point): Section | undefined {
    return this.chunks.get(keyOf({ x: x >> 4, z: z >> 4 }))?.get(y >> 4);
  }

  private setTick(tick: bigint): void {
    this.lastTick = tick;
    this.lastTickTime = performance.now();
  }

  private update(tick: bigint, chunks: Chunk[], networks: Network[]): void {
    this.setTick(tick);
    for (const network of networks) {
      this.networks.set(network.id, network);
      this.suspects.add(network.id);
    }
    for (const chunk of chunks) this.updateChunk(chunk);
  }

  private updateChunk(chunk: Chunk): void {
    const { x, z } = chunk.position ?? origin;
    const sections = this.chunks.get(keyOf({ x, z }));
    if (!sections) return;
    for (const change of chunk.sections) {
      const section =
        sections.get(change.y) ??
        new Section({ x: x * 16, y: change.y * 16, z: z * 16 }, ({ type }) =>
          isPole(this.content.types[type]),
        );
      sections.set(change.y, section);
      this.countLabels(section, -1);
      section.apply(change);
      this.countLabels(section, 1);
      this.revision++;
    }
    for (const machine of chunk.machines) {
      for (const at of pointsIn(bodyOf({ at: machine.position ?? origin, machine }))) {
        if (at.x >> 4 === x && at.z >> 4 === z) sections.get(at.y >> 4)?.setMachine(at, machine);
      }
    }
    for (const conduit of chunk.links) {
      this.sectionAt(conduit.position ?? origin)?.setLinks(conduit);
      this.revision++;
    }
  }

  private forgetChunk(key: number): void {
    for (const section of this.chunks.get(key)?.values() ?? []) this.countLabels(section, -1);
    this.chunks.delete(key);
    this.revision++;
  }

  private countLabels(section: Section, step: 1 | -1): void {
    for (const id of section.labels.values()) {
      this.labelCounts.set(id, (this.labelCounts.get(id) ?? 0) + step);
      this.suspects.add(id);
    }
  }

  private forgetUnnamedNetworks(): void {
    for (const id of this.suspects) {
      if (this.labelCounts.get(id)) continue;
      this.labelCounts.delete(id);
      this.networks.delete(id);
    }
    this.suspects.clear();
  }
}
