import { create } from "@bufbuild/protobuf";
import {
  type Block,
  type BlockType,
  type Chunk,
  type Content,
  ContentSchema,
  type Joined,
  type Machine,
  type Network,
  type ServerMessage,
} from "busbar/protocol";

import {
  type Box,
  type ChunkPoint,
  contains,
  forEachPoint,
  intersection,
  origin,
  type Point,
} from "./geometry.js";
import { Section } from "./section.js";

const millisecondsPerTick = 50;

/** All that is known of a position that holds a block. */
export interface Cell {
  readonly at: Point;
  readonly block: Block;
  readonly type: BlockType;
  /** Every block of a large machine has the whole machine. */
  readonly machine?: Machine;
  /** Of a conduit. */
  readonly network?: Network;
  /** Of a conduit's long links. They may be out of view. */
  readonly farEnds: readonly Point[];
}

interface Column {
  readonly position: ChunkPoint;
  readonly sections: Map<number, Section>;
  revision: number;
}

function keyOf(x: number, z: number): number {
  return x * 2 ** 23 + z;
}

/** A copy of what a client views. It is built from the server's messages, and does no I/O. */
export class Mirror {
  private joined = { world: "", content: create(ContentSchema) };
  private clock = { tick: 0n, toldAtMs: 0, frozen: false };
  private readonly columns = new Map<number, Column>();
  private readonly networksById = new Map<bigint, Network>();
  private readonly labelCounts = new Map<bigint, number>();
  /** Networks that no label may name by the end of the message. */
  private readonly suspects = new Set<bigint>();
  private blockChanges = 0;
  private chunkChanges = 0;

  get world(): string {
    return this.joined.world;
  }

  /** The world's resources and types. Each join and each reconnection brings a new object. */
  get content(): Content {
    return this.joined.content;
  }

  /** By their ids, which last as long as `content` does. */
  get networks(): ReadonlyMap<bigint, Network> {
    return this.networksById;
  }

  /** The last tick that the server told of. In a steady world it is up to five seconds old. */
  get tick(): bigint {
    return this.clock.tick;
  }

  /** The tick that the world is likely to be at now, for animation. */
  get estimatedTick(): bigint {
    const { tick, toldAtMs, frozen } = this.clock;
    const elapsedMs = frozen ? 0 : performance.now() - toldAtMs;
    return tick + BigInt(Math.floor(elapsedMs / millisecondsPerTick));
  }

  get frozen(): boolean {
    return this.clock.frozen;
  }

  /** It rises when a block or a long link changes anywhere in view. */
  get revision(): number {
    return this.blockChanges;
  }

  /** It rises when anything in the chunk changes, machines too. A chunk out of view has none. */
  revisionOf({ x, z }: ChunkPoint): number | undefined {
    return this.columns.get(keyOf(x, z))?.revision;
  }

  /** Nothing for air, or out of view. */
  blockAt(at: Point): Block | undefined {
    return this.sectionAt(at)?.blockAt(at);
  }

  /** Nothing for air, or out of view. */
  cellAt(at: Point): Cell | undefined {
    const section = this.sectionAt(at);
    return section && this.cellOf(section, at);
  }

  /** In no particular order. With `isWanted`, the blocks of other types take no time. */
  cellsIn(box: Box, isWanted?: (type: BlockType) => boolean): Cell[] {
    const cells: Cell[] = [];
    const wanted = isWanted && this.content.types.map(isWanted);
    for (const section of this.sectionsIn(box)) {
      const add = (at: Point): void => {
        const cell = this.cellOf(section, at);
        if (cell) cells.push(cell);
      };
      if (!wanted) {
        forEachPoint(intersection(box, section.box), add);
        continue;
      }
      for (const at of section.pointsOf((type) => wanted[type] ?? false)) {
        if (contains(box, at)) add(at);
      }
    }
    return cells;
  }

  /** Each long link once, from an end that is in view. */
  *links(): Generator<[near: Point, far: Point]> {
    for (const { sections } of this.columns.values()) {
      for (const section of sections.values()) {
        for (const { position: near = origin, farEnds } of section.allLinks()) {
          for (const far of farEnds) {
            const isForwards = (far.x - near.x || far.y - near.y || far.z - near.z) > 0;
            if (isForwards || !this.sectionAt(far)) yield [near, far];
          }
        }
      }
    }
  }

  /** A `Client` does this for its own mirror. Messages of other kinds change nothing. */
  apply({ message }: ServerMessage): void {
    switch (message.case) {
      case "reply": {
        const { result, tick } = message.value;
        if (result.case === "joined") this.enter(result.value, tick);
        else this.advanceTo(tick);
        break;
      }
      case "events":
        this.advanceTo(message.value.events.at(-1)?.tick ?? 0n);
        break;
      case "snapshot": {
        const { tick, chunk, networks } = message.value;
        if (chunk) this.clearChunk(chunk.position ?? origin);
        this.update(tick, chunk ? [chunk] : [], networks);
        break;
      }
      case "delta":
        for (const chunk of message.value.dropped) this.forgetChunk(chunk);
        this.update(message.value.tick, message.value.chunks, message.value.networks);
        break;
      case "clock":
        this.setTick(message.value.tick, message.value.frozen);
    }
    this.forgetUnnamedNetworks();
  }

  private cellOf(section: Section, at: Point): Cell | undefined {
    const block = section.blockAt(at);
    const type = block && this.content.types[block.type];
    if (!type) return undefined;
    const machine = section.machineAt(at);
    const id = machine ? undefined : section.networkAt(at);
    const network = id === undefined ? undefined : this.networksById.get(id);
    return { at, block, type, machine, network, farEnds: section.farEndsAt(at) };
  }

  private sectionAt({ x, y, z }: Point): Section | undefined {
    return this.columns.get(keyOf(x >> 4, z >> 4))?.sections.get(y >> 4);
  }

  private *sectionsIn(box: Box): Generator<Section> {
    for (const { sections } of this.columnsIn(box)) {
      for (const [y, section] of sections) {
        if (box.low.y >> 4 <= y && y <= box.high.y >> 4) yield section;
      }
    }
  }

  /** It goes through the box or through the view, whichever has fewer chunks. */
  private *columnsIn({ low, high }: Box): Generator<Column> {
    const [west, east, north, south] = [low.x >> 4, high.x >> 4, low.z >> 4, high.z >> 4];
    if ((east - west + 1) * (south - north + 1) > this.columns.size) {
      for (const column of this.columns.values()) {
        const { x, z } = column.position;
        if (west <= x && x <= east && north <= z && z <= south) yield column;
      }
      return;
    }
    for (let x = west; x <= east; x++) {
      for (let z = north; z <= south; z++) {
        const column = this.columns.get(keyOf(x, z));
        if (column) yield column;
      }
    }
  }

  private enter({ world, content = create(ContentSchema) }: Joined, tick: bigint): void {
    this.joined = { world, content };
    for (const { position } of this.columns.values()) this.forgetChunk(position);
    this.setTick(tick);
  }

  private setTick(tick: bigint, frozen = this.frozen): void {
    this.clock = { tick, toldAtMs: performance.now(), frozen };
  }

  /** A reply may overtake others, so its tick may be an old one. */
  private advanceTo(tick: bigint): void {
    if (tick > this.tick) this.setTick(tick);
  }

  private update(tick: bigint, chunks: Chunk[], networks: Network[]): void {
    this.setTick(tick);
    for (const network of networks) {
      this.networksById.set(network.id, network);
      this.suspects.add(network.id);
    }
    for (const chunk of chunks) this.updateChunk(chunk);
  }

  private updateChunk(chunk: Chunk): void {
    const { x, z } = chunk.position ?? origin;
    const column = this.columns.get(keyOf(x, z));
    if (!column) return;
    const { sections } = column;
    column.revision = ++this.chunkChanges;
    for (const change of chunk.sections) {
      const section =
        sections.get(change.y) ?? new Section({ x: x * 16, y: change.y * 16, z: z * 16 });
      sections.set(change.y, section);
      this.countLabels(section, -1);
      section.apply(change);
      this.countLabels(section, 1);
      this.blockChanges++;
    }
    for (const machine of chunk.machines) {
      const { position = origin, body } = machine;
      forEachPoint({ low: body?.low ?? position, high: body?.high ?? position }, (at) => {
        if (at.x >> 4 === x && at.z >> 4 === z) sections.get(at.y >> 4)?.setMachine(at, machine);
      });
    }
    for (const conduit of chunk.links) {
      this.sectionAt(conduit.position ?? origin)?.setLinks(conduit);
      this.blockChanges++;
    }
  }

  private clearChunk(position: ChunkPoint): void {
    this.forgetChunk(position);
    this.columns.set(keyOf(position.x, position.z), { position, sections: new Map(), revision: 0 });
  }

  private forgetChunk({ x, z }: ChunkPoint): void {
    const key = keyOf(x, z);
    for (const section of this.columns.get(key)?.sections.values() ?? [])
      this.countLabels(section, -1);
    this.columns.delete(key);
    this.blockChanges++;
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
      this.networksById.delete(id);
    }
    this.suspects.clear();
  }
}
