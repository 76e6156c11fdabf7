import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { expect, test } from "@playwright/test";
import {
  BlockType_Kind as Kind,
  BlockType_Port_Use as Use,
  type ChunkSchema,
  Face,
  FaceMode,
  LevelSchema,
  ServerMessageSchema,
} from "busbar/protocol";

import { type Cell, levelAt, Mirror, worldBounds } from "../src/client/index.js";

type Message = MessageInitShape<typeof ServerMessageSchema>["message"];
type Chunk = MessageInitShape<typeof ChunkSchema>;

const [air, wire, lamp, pipe] = [{ type: 0 }, { type: 1 }, { type: 2 }, { type: 3 }];
const types = [
  { name: "air" },
  { name: "wire", kind: Kind.CONDUIT, ports: [{ use: Use.CONDUCTS }] },
  { name: "lamp", kind: Kind.CONSUMER, ports: [{ use: Use.CONSUMES }] },
  { name: "pipe", kind: Kind.CONDUIT, ports: [{ use: Use.CONDUCTS, resource: 1 }] },
];
const position = { x: -1, z: 0 };
const join: Message = {
  case: "reply",
  value: { result: { case: "joined", value: { content: { types } } } },
};

function apply(mirror: Mirror, message: Message): void {
  mirror.apply(create(ServerMessageSchema, { message }));
}

function change(
  mirror: Mirror,
  chunk: Pick<Chunk, "sections" | "machines">,
  ids: bigint[] = [],
): void {
  const networks = ids.map((id) => ({ id }));
  apply(mirror, { case: "delta", value: { chunks: [{ position, ...chunk }], networks } });
}

/** Five wires that run south from -16 -16 0, as network 1. */
function wiredMirror(): Mirror {
  const mirror = new Mirror();
  const blocks = { palette: [wire, air], runs: [0, 5, 1, 4091] };
  const sections = [{ y: -1, blocks, labels: { indices: [0], networks: [1n] } }];
  apply(mirror, join);
  apply(mirror, {
    case: "snapshot",
    value: { chunk: { position, sections }, networks: [{ id: 1n }] },
  });
  return mirror;
}

function row(mirror: Mirror): Cell[] {
  return mirror.cellsIn({ low: { x: -16, y: -16, z: 0 }, high: { x: -16, y: -16, z: 15 } });
}

test("a label names all that is linked to it, and no further than a closed face", () => {
  const mirror = wiredMirror();
  expect(row(mirror).map(({ network }) => network?.id)).toEqual([1n, 1n, 1n, 1n, 1n]);

  const changes = [{ index: 1, block: { ...wire, south: FaceMode.OFF } }];
  change(
    mirror,
    { sections: [{ y: -1, changes, labels: { indices: [0, 2], networks: [2n, 3n] } }] },
    [2n, 3n],
  );
  expect(row(mirror).map(({ network }) => network?.id)).toEqual([2n, 2n, 3n, 3n, 3n]);
  expect([...mirror.networks.keys()]).toEqual([2n, 3n]);
});

test("a one-way face keeps its mode, and no label passes it", () => {
  const mirror = wiredMirror();
  const diode = { ...wire, north: FaceMode.OFF, inFaces: [Face.NORTH] };
  const blocks = { palette: [wire, diode, air], runs: [0, 2, 1, 1, 0, 2, 2, 4091] };
  const labels = { indices: [0, 2], networks: [2n, 3n] };
  change(mirror, { sections: [{ y: -1, blocks, labels }] }, [2n, 3n]);
  expect(row(mirror).map(({ network }) => network?.id)).toEqual([2n, 2n, 3n, 3n, 3n]);
  expect(row(mirror)[2]?.block).toMatchObject({ north: FaceMode.IN, south: FaceMode.BOTH });
});

test("a change of labels sets some and removes others", () => {
  const mirror = wiredMirror();
  const changes = [{ index: 0, block: air }];
  const labelChanges = { indices: [0, 1], networks: [0n, 2n] };
  change(mirror, { sections: [{ y: -1, changes, labelChanges }] }, [2n]);
  expect(row(mirror).map(({ network }) => network?.id)).toEqual([2n, 2n, 2n, 2n]);
  expect([...mirror.networks.keys()]).toEqual([2n]);
});

test("a dropped chunk and a join each take the networks along", () => {
  for (const message of [
    { case: "delta", value: { dropped: [position] } },
    join,
  ] satisfies Message[]) {
    const mirror = wiredMirror();
    apply(mirror, message);
    expect([row(mirror), mirror.networks.size, mirror.revisionOf(position)]).toEqual([
      [],
      0,
      undefined,
    ]);
  }
});

test("a machine is at all blocks of its body, and goes with them", () => {
  const mirror = wiredMirror();
  const body = { low: { x: -16, y: -16, z: 5 }, high: { x: -16, y: -16, z: 6 } };
  const changes = [5, 6].map((index) => ({ index, block: lamp }));
  change(mirror, {
    sections: [{ y: -1, changes }],
    machines: [{ position: body.low, body, load: 1000 }],
  });
  expect(
    row(mirror)
      .filter((cell) => cell.machine?.load === 1000)
      .map(({ at }) => at.z),
  ).toEqual([5, 6]);

  change(mirror, { sections: [{ y: -1, changes: [{ index: 6, block: pipe }] }] });
  expect(mirror.cellAt(body.high)).toMatchObject({ type: { name: "pipe" }, machine: undefined });
});

test("cells are found by their type, in a box of any size", () => {
  const mirror = wiredMirror();
  change(mirror, {
    sections: [{ y: -1, changes: [7, 9].map((index) => ({ index, block: pipe })) }],
  });
  const pipesIn = (high: typeof worldBounds.high): number[] =>
    mirror.cellsIn({ ...worldBounds, high }, ({ name }) => name === "pipe").map(({ at }) => at.z);
  expect(pipesIn(worldBounds.high)).toEqual([7, 9]);
  expect(pipesIn({ x: -16, y: -16, z: 8 })).toEqual([7]);
  expect(mirror.cellsIn(worldBounds)).toHaveLength(7);
});

test("a machine's change is one of its chunk, but not one of the blocks", () => {
  const mirror = wiredMirror();
  const [blocks, chunk = Infinity] = [mirror.revision, mirror.revisionOf(position)];
  change(mirror, { machines: [{ position: { x: -16, y: -16, z: 5 } }] });
  expect(mirror.revision).toBe(blocks);
  expect(mirror.revisionOf(position)).toBeGreaterThan(chunk);
});

test("replies and events bring the tick forward, and never back", () => {
  const mirror = wiredMirror();
  const ticks = (
    [
      { case: "reply", value: { tick: 5n } },
      { case: "events", value: { events: [{ tick: 8n }] } },
      { case: "reply", value: { tick: 7n } },
    ] satisfies Message[]
  ).map((message) => {
    apply(mirror, message);
    return mirror.tick;
  });
  expect(ticks).toEqual([5n, 8n, 8n]);
});

test("a level moves exactly past 64 bits, and stays within its bounds", () => {
  const level = create(LevelSchema, {
    amount: { high: 20n, low: 7n },
    rate: { low: -3n },
    tick: 10n,
  });
  expect(levelAt(level, 12n)).toBe(20n * 10n ** 18n + 1n);
  expect(levelAt(level, 12n, 99n)).toBe(99n);
  expect(levelAt(level, 10n ** 19n)).toBe(0n);
});
