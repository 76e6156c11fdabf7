import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { type Cell, Mirror, type Point } from "busbar";
import {
  type BlockSchema,
  type BlockType,
  type ChunkSchema,
  type MachineSchema,
  ServerMessageSchema,
} from "busbar/protocol";

import { Kind, Use } from "../../src/world/content";
import { pointsIn } from "../../src/world/geometry";

type Fields<Schema extends typeof BlockSchema | typeof ChunkSchema | typeof MachineSchema> = Omit<
  MessageInitShape<Schema>,
  "$typeName"
>;

export type Settings = Fields<typeof BlockSchema>;

const conducts = { use: Use.CONDUCTS };
const consumes = { use: Use.CONSUMES };
const produces = { use: Use.PRODUCES };
const types = [
  { name: "air" },
  { name: "wire", kind: Kind.CONDUIT, ports: [conducts] },
  { name: "pole", kind: Kind.CONDUIT, ports: [conducts], reach: 9, covers: 2 },
  { name: "pylon", kind: Kind.CONDUIT, ports: [conducts], reach: 64 },
  { name: "aqueduct", kind: Kind.CONDUIT, ports: [{ ...conducts, resource: 1 }], reach: 64 },
  { name: "lamp", kind: Kind.CONSUMER, ports: [consumes] },
  { name: "drain", kind: Kind.CONSUMER, ports: [{ ...consumes, resource: 1 }] },
  { name: "vent", kind: Kind.CONSUMER, ports: [consumes], surplus: true },
  { name: "transformer", kind: Kind.CONVERTER, ports: [consumes, produces], tank: 2 },
];

export function spot(x: number, z = 0, y = 0): Point {
  return { x, y, z };
}

/** A mirror of the chunks from 0 0 to 3 0, which is told of blocks as a server would tell it. */
export class Yard {
  readonly mirror = new Mirror();
  private nextNetwork = 1n;

  constructor() {
    this.send({
      case: "reply",
      value: { result: { case: "joined", value: { content: { types } } } },
    });
    for (const x of [0, 1, 2, 3])
      this.send({ case: "snapshot", value: { chunk: { position: { x, z: 0 } } } });
  }

  type(name: string): BlockType {
    const type = this.mirror.content.types.find((each) => each.name === name);
    if (!type) throw new Error(`there is no type ${name}`);
    return type;
  }

  cell(at: Point): Cell {
    const cell = this.mirror.cellAt(at);
    if (!cell) throw new Error("there is no block");
    return cell;
  }

  /** A conduit gets a network of its own. */
  put(name: string, at: Point, settings: Settings = {}): void {
    const index = (at.x & 15) * 256 + (at.y & 15) * 16 + (at.z & 15);
    const type = this.type(name);
    const block = { ...settings, type: this.mirror.content.types.indexOf(type) };
    const networks = type.kind === Kind.CONDUIT ? [this.nextNetwork++] : [];
    const labelChanges = { indices: [index], networks };
    const section = { y: at.y >> 4, changes: [{ index, block }], labelChanges };
    this.change(at, { sections: [section] }, networks);
  }

  putMachine(name: string, low: Point, high = low, state: Fields<typeof MachineSchema> = {}): void {
    for (const at of pointsIn({ low, high })) this.put(name, at);
    this.change(low, { machines: [{ position: low, body: { low, high }, load: 1000, ...state }] });
  }

  setLinks(position: Point, ...farEnds: Point[]): void {
    this.change(position, { links: [{ position, farEnds }] });
  }

  link(a: Point, b: Point): void {
    this.setLinks(a, b);
    this.setLinks(b, a);
  }

  dropChunk(x: number): void {
    this.send({ case: "delta", value: { dropped: [{ x, z: 0 }] } });
  }

  private change(at: Point, chunk: Fields<typeof ChunkSchema>, ids: bigint[] = []): void {
    const chunks = [{ ...chunk, position: { x: at.x >> 4, z: at.z >> 4 } }];
    this.send({ case: "delta", value: { chunks, networks: ids.map((id) => ({ id })) } });
  }

  private send(message: MessageInitShape<typeof ServerMessageSchema>["message"]): void {
    this.mirror.apply(create(ServerMessageSchema, { message }));
  }
}
