import type { Box, ChunkPoint, Point } from "../client/geometry.js";
import { bytesPerItem, FlowArrays, wordsAt, writeInputs } from "./batches.js";
import { Handle } from "./handle.js";
import type { Library } from "./library.js";
import { array, bytes, pointer, snapshot, text } from "./parameters.js";
import * as struct from "./structs.js";
import type * as Types from "./types.js";
import { eventKinds, figures } from "./types.js";
import { coordinates, int32, int64, invalid, none, numberOf } from "./values.js";

const blocksInSection = 16 ** 3;

/**
 * A world of blocks, networks and machines. Each method is the function of that name in busbar.h,
 * which is the reference. A call that is refused throws a `SimulationError`.
 */
export class World {
  readonly #handle: Handle;
  readonly #flows = new FlowArrays();

  /** @internal */
  constructor(library: Library) {
    this.#handle = new Handle(library);
  }

  /** Frees its memory, which the garbage collector does not. To repeat it is no error. */
  destroy(): void {
    this.#handle.destroy();
  }

  // ---- Resources and types ----

  defineResource(name: string, unit = ""): number {
    return this.#handle.ask(struct.int32Field, "define_resource", text(name), text(unit));
  }

  defineType(name: string, ports: readonly Types.Port[], options: Types.TypeOptions = {}): number {
    const rest = [...array(struct.port, ports), pointer(struct.typeOptions, options)];
    return this.#handle.ask(struct.int32Field, "define_type", text(name), ...rest);
  }

  definePack(toml: string): void {
    this.#handle.call("define_pack", text(toml));
  }

  defineDefaultPack(): void {
    this.#handle.call("define_default_pack");
  }

  setDirectContacts(enabled: boolean): void {
    this.#handle.call("set_direct_contacts", Number(enabled));
  }

  findResource(name: string): number {
    return this.#handle.ask(struct.int32Field, "find_resource", text(name));
  }

  findType(name: string): number {
    return this.#handle.ask(struct.int32Field, "find_type", text(name));
  }

  resourceName(resource: number): string {
    return this.#handle.askText("resource_name", int32(resource));
  }

  typeName(type: number): string {
    return this.#handle.askText("type_name", int32(type));
  }

  // ---- Blocks ----

  /** Puts each block in the place of whatever is there, as one edit. Air breaks. */
  place(placements: readonly Types.Placement[]): void {
    this.#handle.call("place", ...array(struct.placement, placements));
  }

  /**
   * Says all that the section around a block holds. The block at dx, dy, dz from its lowest corner
   * is `palette[indices[256 * dx + 16 * dy + dz]]`.
   */
  setSection(at: Point, palette: readonly Types.Block[], indices: Uint16Array): void {
    if (!(indices instanceof Uint16Array) || indices.length !== blocksInSection) {
      invalid(`the indices must be a Uint16Array of ${blocksInSection}`);
    }
    const blocks = array(struct.block, palette);
    this.#handle.call("set_section", ...coordinates(at), ...blocks, bytes(indices));
  }

  /** Sets a property as the console does. Amounts here are decimals, and not thousandths. */
  set(at: Point, property: string, value: string): void {
    this.#handle.call("set", ...coordinates(at), text(property), text(value));
  }

  link(a: Point, b: Point): void {
    this.#handle.call("link", pointer(struct.position, a), pointer(struct.position, b));
  }

  unlink(a: Point, b: Point): void {
    this.#handle.call("unlink", pointer(struct.position, a), pointer(struct.position, b));
  }

  /** Moves the blocks in a box, so that its lowest corner comes to a position. */
  move({ low, high }: Box, to: Point): void {
    this.#handle.call("move", pointer(struct.position, low, high), ...coordinates(to));
  }

  // ---- A tick: drive, step, and read the flows ----

  /**
   * Sets one figure of many machines. `positions` has an x, a y and a z for each of the values, and
   * the value -1 clears the figure. A position with no machine that has the figure is skipped.
   */
  drive(figure: Types.Figure, positions: Int32Array, values: Float64Array): Types.Skipped {
    const count = values.length;
    if (!(positions instanceof Int32Array) || positions.length !== 3 * count) {
      invalid(`the positions must be an Int32Array of ${3 * count}, three for each value`);
    }
    const inputs = (library: Library): number => {
      const address = library.allocate(bytesPerItem * count);
      const words = wordsAt(library.buffer, address, count);
      writeInputs(words, numberOf(figures, figure), positions, values);
      return address;
    };
    return this.#handle.ask(struct.skipped, "drive", inputs, count);
  }

  step(ticks: number | bigint = 1): void {
    this.#handle.call("step", int64(ticks));
  }

  /** The flows that may have changed since flows were last read, in no order. */
  changedFlows(): Types.Flows {
    return this.#askFlows("changed_flows");
  }

  allFlows(): Types.Flows {
    return this.#askFlows("all_flows");
  }

  /** Moves up to an amount into a storage or a conduit's pool, and tells how much moved. */
  insert(at: Point, amount: Types.Amount, options: Types.TransferOptions = {}): bigint {
    return this.#transfer("insert", at, amount, options);
  }

  extract(at: Point, amount: Types.Amount, options: Types.TransferOptions = {}): bigint {
    return this.#transfer("extract", at, amount, options);
  }

  // ---- Questions ----

  /** How many ticks have ended. */
  getTick(): bigint {
    return this.#handle.ask(struct.int64Field, "get_tick");
  }

  /** A digest of all that decides the next tick. It is the same on every platform. */
  getHash(): bigint {
    return BigInt.asUintN(64, this.#handle.ask(struct.int64Field, "get_hash"));
  }

  getBlock(at: Point): Required<Types.Block> {
    return this.#handle.ask(struct.block, "get_block", ...coordinates(at));
  }

  /** The far ends of a block's long links. */
  getLinks(at: Point): Point[] {
    const [address, count] = this.#handle.askArray("get_links", ...coordinates(at));
    return this.#handle.library.readArray(struct.position, address, count);
  }

  /** `resource` is needed if the machine has several. */
  getMachine(at: Point, resource: number = none): Types.Machine {
    return this.#handle.ask(struct.machine, "get_machine", ...coordinates(at), int32(resource));
  }

  getNetwork(at: Point): Types.Network {
    return this.#handle.ask(struct.network, "get_network", ...coordinates(at));
  }

  /** Why a machine will not run at its full pace. It takes too long for every tick. */
  why(at: Point): Types.Explanation {
    const results = [struct.explanation, struct.int32Field] as const;
    const [explanation, words] = this.#handle.askSeveral(results, "why", ...coordinates(at));
    return { ...explanation, text: this.#handle.library.readText(words) };
  }

  // ---- Events ----

  /** Keeps the events of those kinds from now on, or of all. At first a world keeps none. */
  wantEvents(kinds: readonly Types.EventKind[] = eventKinds): void {
    const bits = kinds.reduce((sum, kind) => sum | (1 << numberOf(eventKinds, kind)), 0);
    this.#handle.call("want_events", bits);
  }

  /** The events since the last call, oldest first. Those past 65,536 are dropped. */
  takeEvents(): { events: Types.WorldEvent[]; dropped: number } {
    const results = [struct.int32Field, struct.int32Field, struct.int32Field] as const;
    const [address, count, dropped] = this.#handle.askSeveral(results, "take_events");
    return { events: this.#handle.library.readArray(struct.event, address, count), dropped };
  }

  /** All about one of the events that were taken last. */
  eventJson(index: number): string {
    return this.#handle.askText("event_json", int32(index));
  }

  // ---- Chunks and snapshots ----

  loadChunks(chunks: readonly ChunkPoint[]): void {
    this.#handle.call("load_chunks", ...array(struct.chunk, chunks));
  }

  unloadChunks(chunks: readonly ChunkPoint[]): void {
    this.#handle.call("unload_chunks", ...array(struct.chunk, chunks));
  }

  saveChunk({ x, z }: ChunkPoint): Uint8Array {
    return this.#handle.askBytes("save_chunk", int32(x), int32(z));
  }

  /** Frees the memory of an unloaded chunk, so save it first. */
  evictChunk({ x, z }: ChunkPoint): void {
    this.#handle.call("evict_chunk", int32(x), int32(z));
  }

  restoreChunk({ x, z }: ChunkPoint, saved: Uint8Array): void {
    this.#handle.call("restore_chunk", int32(x), int32(z), ...snapshot(saved));
  }

  saveWorld(): Uint8Array {
    return this.#handle.askBytes("save_world");
  }

  restoreWorld(saved: Uint8Array): void {
    this.#handle.call("restore_world", ...snapshot(saved));
  }

  // ---- The console ----

  /**
   * Runs a console line, and gives the lines of JSON that a server prints for it. A command that
   * fails does not throw: its last line says so.
   */
  command(line: string): string {
    return this.#handle.askText("command", text(line));
  }

  #askFlows(name: "changed_flows" | "all_flows"): Types.Flows {
    const [address, count] = this.#handle.askArray(name);
    return this.#flows.read(wordsAt(this.#handle.library.buffer, address, count));
  }

  #transfer(
    name: "insert" | "extract",
    at: Point,
    amount: Types.Amount,
    { resource = none, simulate = false }: Types.TransferOptions,
  ): bigint {
    const rest = [int32(resource), int64(amount), Number(simulate)];
    return this.#handle.ask(struct.int64Field, name, ...coordinates(at), ...rest);
  }
}
