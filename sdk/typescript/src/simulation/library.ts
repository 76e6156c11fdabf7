import { Cursor } from "./cursor.js";
import { SimulationError } from "./error.js";
import type { Readable, Writable } from "./structs.js";

/** The functions of busbar.h that take a world and give a result, without their prefix. */
export type WorldFunction =
  | `define_${"resource" | "type" | "pack" | "default_pack"}`
  | `find_${"resource" | "type"}`
  | `${"resource" | "type"}_name`
  | ("set_direct_contacts" | "place" | "set_section" | "set" | "link" | "unlink" | "move")
  | ("drive" | "step" | "changed_flows" | "all_flows" | "insert" | "extract")
  | `get_${"tick" | "hash" | "block" | "links" | "machine" | "network"}`
  | ("why" | "want_events" | "take_events" | "event_json" | "command")
  | ("load_chunks" | "unload_chunks" | "evict_chunk")
  | `${"save" | "restore"}_${"chunk" | "world"}`;

type Exports = Record<`busbar_${WorldFunction}`, (...values: (number | bigint)[]) => number> & {
  readonly memory: { readonly buffer: ArrayBuffer };
  _initialize(): void;
  malloc(size: number): number;
  free(address: number): void;
  busbar_version(): number;
  busbar_create(world: number): number;
  busbar_destroy(world: number): void;
  busbar_message(world: number): number;
};

// TypeScript has this global only among the DOM's types, which a program for Node lacks.
declare const WebAssembly: {
  instantiate(bytes: unknown, imports: object): Promise<{ instance: { exports: Exports } }>;
};

/** Gives WASI's ENOSYS. */
const notImplemented = (): number => 52;

/** One instance of busbar.wasm, and the way values get into and out of its memory. */
export class Library {
  private view: DataView;
  private readonly allocations: number[] = [];

  private constructor(readonly exports: Exports) {
    this.view = new DataView(exports.memory.buffer);
  }

  static async load(wasm: ArrayBuffer | Uint8Array): Promise<Library> {
    // The C++ runtime asks for these. It gets an empty environment, and no files.
    const { instance } = await WebAssembly.instantiate(wasm, {
      env: { emscripten_notify_memory_growth: () => undefined },
      wasi_snapshot_preview1: {
        environ_sizes_get: notImplemented,
        environ_get: notImplemented,
        fd_close: notImplemented,
      },
    });
    instance.exports._initialize();
    return new Library(instance.exports);
  }

  /** When the memory grows, it gets a new buffer. */
  get buffer(): ArrayBuffer {
    return this.exports.memory.buffer;
  }

  /** Frees all that the action allocates, when it ends. */
  withAllocations<Result>(action: () => Result): Result {
    const before = this.allocations.length;
    try {
      return action();
    } finally {
      for (const address of this.allocations.splice(before)) this.exports.free(address);
    }
  }

  allocate(size: number): number {
    const address = size < 2 ** 31 ? this.exports.malloc(size) : 0;
    if (address === 0) throw new SimulationError("out_of_memory", `no room for ${size} bytes`);
    this.allocations.push(address);
    return address;
  }

  /** Room for a result. It starts with its own size, which is what a `struct_size` needs. */
  allocateFor({ size }: Readable<unknown>): number {
    const address = this.allocate(size);
    this.cursor(address).writeInt32(size);
    return address;
  }

  write<Value>(struct: Writable<Value>, values: readonly Value[]): number {
    const address = this.allocate(struct.size * values.length);
    const cursor = this.cursor(address);
    for (const value of values) struct.write(cursor, value);
    return address;
  }

  writeBytes({ buffer, byteOffset, byteLength }: Uint8Array | Uint16Array): number {
    const address = this.allocate(byteLength);
    new Uint8Array(this.buffer).set(new Uint8Array(buffer, byteOffset, byteLength), address);
    return address;
  }

  read<Value>(struct: Readable<Value>, address: number): Value {
    return struct.read(this.cursor(address));
  }

  readArray<Value>(struct: Readable<Value>, address: number, length: number): Value[] {
    const cursor = this.cursor(address);
    return Array.from({ length }, () => struct.read(cursor));
  }

  readText(address: number): string {
    const rest = new Uint8Array(this.buffer, address);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }

  private cursor(address: number): Cursor {
    if (this.view.buffer !== this.buffer) this.view = new DataView(this.buffer);
    return new Cursor(this.view, address);
  }
}
