// Busbar: networks of wires and pipes, for a game to link.
//
// The game keeps its clock, its save, its blocks and its machines. It tells a world which blocks
// are where and what each machine asks for, steps it, and reads what each machine got.
// docs/embedding.md is the guide, and docs/rules.md states what a world computes.
//
// These hold for every function:
//
// - Errors. A function that fails gives a code other than BUSBAR_OK, and changes neither the world
//   nor its outputs. `busbar_message` then says what was wrong.
// - Pointers. None may be null unless its comment says so, or it is an array whose count is 0. The
//   library keeps none of yours.
// - Memory. A string or an array that the library gives you belongs to the world. It lasts until
//   you call the same function on that world again, or destroy the world. Strings are UTF-8, and
//   end in a zero byte.
// - Amounts. An amount is a count of thousandths, so 2500 is 2.5. A rate is an amount for one tick.
//   A pool or a total can outgrow an int64_t: it stays exact in the world, and reads as INT64_MAX.
// - Positions. x and z lie within -30,000,000..30,000,000, and y within -32,768..32,767.
// - Structs. All zeros is the default of each. Set `struct_size`, where there is one, to the
//   struct's sizeof: later versions may add fields to those structs, and to no others. No struct
//   holds a pointer or padding, so each has one layout on all platforms.
// - Threads. Worlds share nothing. One thread at a time may use a world.

#ifndef BUSBAR_H
#define BUSBAR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Worlds and errors ----

typedef struct busbar_world busbar_world;

// One of the codes below. Later versions may add codes.
typedef int32_t busbar_result;

enum {
  BUSBAR_OK = 0,
  // A null pointer, a number out of bounds, or something that this block cannot do.
  BUSBAR_INVALID = 1,
  // No type, resource or the like has that name or id.
  BUSBAR_NOT_FOUND = 2,
  BUSBAR_OUTSIDE_WORLD = 3,
  // The chunk is unloaded or evicted.
  BUSBAR_NOT_LOADED = 4,
  // Another block is in the way.
  BUSBAR_OCCUPIED = 5,
  // It is past a limit, such as the reach of a link or the number of types.
  BUSBAR_TOO_LARGE = 6,
  // The snapshot is cut short or damaged.
  BUSBAR_DAMAGED = 7,
  // The snapshot or the struct is of a newer version of Busbar.
  BUSBAR_UNSUPPORTED = 8,
  // After either of these two the world is lost. Every later call gives the same code, and only
  // `busbar_message` and `busbar_destroy` still work. The second is a mistake in Busbar itself.
  BUSBAR_OUT_OF_MEMORY = 9,
  BUSBAR_INTERNAL_ERROR = 10
};

// The library's version, such as "1.2.0". The string lasts for ever.
const char* busbar_version(void);

// Makes a world at tick 0, with no resources and no type but air.
busbar_result busbar_create(busbar_world** world);

// `world` may be null.
void busbar_destroy(busbar_world* world);

// Why the last call on the world failed, in English, or "" if it did not. It lasts until the next
// call of another function on that world. `world` may be null, and the message then says so.
const char* busbar_message(const busbar_world* world);

// ---- Resources and types ----
//
// A name has 1 to 64 characters from a-z, 0-9, "_", "-" and ":", and matches in any letter case.
// An id stays the same for the life of its world, but may differ between worlds. Snapshots go by
// name.
//
// You can define at any time, and a name that is defined again keeps its id. It costs as much as
// a save and a restore to change a type of which a block has been placed. Its blocks then stay,
// and what no longer fits in them is spilled.

enum {
  BUSBAR_AIR = 0,
  // In place of a type, a resource or an amount that does not apply or is not set.
  BUSBAR_NONE = -1
};

// What a type does with a resource. A type's ports decide its kind:
// - none: it is inert;
// - one that conducts: a conduit;
// - one that produces or consumes: a producer or a consumer;
// - several that produce or consume: a converter;
// - any that store: a storage.
// The last four kinds are machines.
enum { BUSBAR_CONDUCTS = 1, BUSBAR_CONSUMES = 2, BUSBAR_PRODUCES = 3, BUSBAR_STORES = 4 };

typedef struct busbar_port {
  int32_t use;
  int32_t resource;
  int64_t rate;            // Up to 10^12. A storage charges at this rate.
  int64_t capacity;        // A conduit's buffer, up to 10^10, or a storage's, up to 10^18.
  int64_t discharge_rate;  // Of a storage, up to 10^12. With 0 it is the same as `rate`.
} busbar_port;

// docs/content.md explains these under the same names.
typedef struct busbar_type_options {
  uint32_t struct_size;
  int32_t priority;  // Of a new machine, from -1000 to 1000. Higher ones go first.
  int32_t size[3];   // Of a machine that faces north, along x, y and z: up to 16, and 0 means 1.
  int32_t reach;     // How long a conduit's long links may be, up to 1024.
  int32_t covers;    // Makes a conduit a pole that serves machines within that many blocks, to 32.
  int32_t tank;      // How many ticks' work a converter's tanks hold: up to 1000, and 0 means 1.
  int32_t surplus;   // If not 0, a consumer takes only what is left over.
} busbar_type_options;

// `unit` is for people, such as "FE", and may be "". A world can have 1,024 resources.
busbar_result busbar_define_resource(busbar_world* world, const char* name, const char* unit,
                                     int32_t* resource);

// `options` may be null. A type can have 32 ports, and a world 16,384 types.
busbar_result busbar_define_type(busbar_world* world, const char* name, const busbar_port* ports,
                                 size_t port_count, const busbar_type_options* options,
                                 int32_t* type);

// Defines all that is in a content pack, which is TOML text as in docs/content.md. A pack must
// list each resource that it uses, even if the world has that already.
busbar_result busbar_define_pack(busbar_world* world, const char* toml);

// The same for the pack that is built into the server.
busbar_result busbar_define_default_pack(busbar_world* world);

// Whether machines that touch pass resources to each other, as they do at first. With 0 they
// need a conduit, as under a pack that says `direct_contacts = false`.
busbar_result busbar_set_direct_contacts(busbar_world* world, int32_t enabled);

busbar_result busbar_find_resource(busbar_world* world, const char* name, int32_t* resource);
busbar_result busbar_find_type(busbar_world* world, const char* name, int32_t* type);

// Ids count up from 0, with no gaps.
busbar_result busbar_resource_name(busbar_world* world, int32_t resource, const char** name);
busbar_result busbar_type_name(busbar_world* world, int32_t type, const char** name);

// ---- Blocks ----
//
// An edit happens at once, and wholly or not at all. Networks merge and split with it, and what a
// broken block held is spilled.

typedef struct busbar_position {
  int32_t x, y, z;
} busbar_position;

// Any two opposite corners, which both belong to it. The library gives the lowest as `from`.
typedef struct busbar_box {
  busbar_position from, to;
} busbar_box;

enum {
  BUSBAR_NORTH = 0,  // -z
  BUSBAR_SOUTH = 1,  // +z
  BUSBAR_DOWN = 2,   // -y
  BUSBAR_UP = 3,     // +y
  BUSBAR_WEST = 4,   // -x
  BUSBAR_EAST = 5    // +x
};

// Which way resources may pass through a face.
enum { BUSBAR_FACE_BOTH = 0, BUSBAR_FACE_IN = 1, BUSBAR_FACE_OUT = 2, BUSBAR_FACE_OFF = 3 };

// Fields that do not apply to the type are ignored.
typedef struct busbar_block {
  int32_t type;
  uint8_t faces[6];  // By direction. They do not turn with `facing`.
  uint8_t facing;    // Of a machine. It decides how the box of a large one lies.
  uint8_t disabled;  // If not 0, it acts as if all its faces were off.
} busbar_block;

typedef struct busbar_placement {
  busbar_position position;  // Of the lowest corner, for a large machine.
  busbar_block block;
} busbar_placement;

// Puts each block in the place of whatever is there, so BUSBAR_AIR breaks. If one of the same type
// is there, on the same box, only its faces, `facing` and `disabled` change: it keeps its contents,
// settings and links. To break any block of a large machine breaks all of it. No two placements
// may overlap.
busbar_result busbar_place(busbar_world* world, const busbar_placement* placements, size_t count);

// Says all that a section holds, and changes only what differs, as `busbar_place` does. A section
// is a cube of 16 blocks a side whose lowest corner is at multiples of 16, and x, y, z is any block
// in it. `indices` has 4,096 entries, and the block at dx, dy, dz from that corner is
//
//     palette[indices[256 * dx + 16 * dy + dz]]
//
// Entries of the palette that no index names are not read, so it can be one table for all of your
// game's blocks. A large machine may reach into other sections, so only `busbar_place` builds one.
// Here its type keeps a machine of that type as it is, and elsewhere counts as air.
busbar_result busbar_set_section(busbar_world* world, int32_t x, int32_t y, int32_t z,
                                 const busbar_block* palette, size_t palette_count,
                                 const uint16_t* indices);

// Sets one of the properties in docs/console.md from text, such as "priority" to "5", or
// "stored.water" to "2.5". Amounts here are decimals, and not thousandths.
busbar_result busbar_set(busbar_world* world, int32_t x, int32_t y, int32_t z, const char* property,
                         const char* value);

// Joins two conduits of one resource across a distance, within the reach of both, or parts them.
// To repeat either is no error. A conduit can have 16 of these long links.
busbar_result busbar_link(busbar_world* world, const busbar_position* a, const busbar_position* b);
busbar_result busbar_unlink(busbar_world* world, const busbar_position* a,
                            const busbar_position* b);

// Moves the blocks in a box, with their settings, their contents and the links among them, so that
// its lowest corner comes to x, y, z. The box first grows to hold all of any large machine in it.
// Fails as BUSBAR_OCCUPIED if a block would land on one that stays.
busbar_result busbar_move(busbar_world* world, const busbar_box* box, int32_t x, int32_t y,
                          int32_t z);

// ---- A tick: drive, step, and read the flows ----

// What a game can set on a machine. Each holds until it is set again, and BUSBAR_NONE clears it.
enum {
  // Of a producer or a consumer: what it offers or asks for in each tick, in place of its type's
  // rate. Up to 10^12.
  BUSBAR_PACE = 0,
  // Of a producer or a consumer: all that it may still move. It counts down, and the machine stops
  // at 0. Up to 10^18.
  BUSBAR_BUDGET = 1,
  // Of a storage of one resource, in place of its type's figures and within the same bounds. What a
  // lowered capacity cannot hold is spilled.
  BUSBAR_CAPACITY = 2,
  BUSBAR_CHARGE_RATE = 3,
  BUSBAR_DISCHARGE_RATE = 4,
  // Of a storage of one resource: what it holds now, cut down to its capacity. It cannot be none.
  BUSBAR_STORED = 5
};

typedef struct busbar_input {
  busbar_position position;
  int32_t figure;
  int64_t value;
} busbar_input;

typedef struct busbar_skipped {
  uint32_t count;
  busbar_position first[16];
} busbar_skipped;

// Applies the inputs in order. One is skipped, which is no error, unless a loaded machine that has
// its figure is there. `skipped` may be null. It is fastest if the inputs name the same machines in
// the same order as in the last call, and next fastest if they come chunk by chunk.
busbar_result busbar_drive(busbar_world* world, const busbar_input* inputs, size_t count,
                           busbar_skipped* skipped);

// Runs that many ticks, from 0 up. Ticks in which no flow changes cost next to nothing.
busbar_result busbar_step(busbar_world* world, int64_t ticks);

typedef struct busbar_flow {
  busbar_position position;  // Of the machine's lowest corner.
  int32_t resource;
  int64_t amount;  // What it gave in the last tick, less what it took. So a consumer's is negative.
} busbar_flow;

// The flows that may have changed since the last call of either function, in no order. A machine
// that is not listed moves what it was last listed with, or nothing if it is new. One that has been
// broken or unloaded is not listed. A machine has one flow for each of its resources.
busbar_result busbar_changed_flows(busbar_world* world, const busbar_flow** flows, size_t* count);

// The flows of all loaded machines, in no order.
busbar_result busbar_all_flows(busbar_world* world, const busbar_flow** flows, size_t* count);

// Moves up to `amount` into or out of a storage or a conduit's pool, at once, and tells how much
// moved. In one tick a block passes at most its rate each way. If `simulate` is not 0, it gives the
// same answer and changes nothing. `resource` may be BUSBAR_NONE if the block has only one.
busbar_result busbar_insert(busbar_world* world, int32_t x, int32_t y, int32_t z, int32_t resource,
                            int64_t amount, int32_t simulate, int64_t* moved);
busbar_result busbar_extract(busbar_world* world, int32_t x, int32_t y, int32_t z, int32_t resource,
                             int64_t amount, int32_t simulate, int64_t* moved);

// ---- Questions ----
//
// One about a block fails as BUSBAR_NOT_LOADED unless its chunk is loaded.

// How many ticks have ended.
busbar_result busbar_get_tick(busbar_world* world, int64_t* tick);

// A digest of all that decides the next tick. It is the same on every platform and in the server.
busbar_result busbar_get_hash(busbar_world* world, uint64_t* hash);

// It also answers for a chunk that is unloaded, but not for one that is evicted.
busbar_result busbar_get_block(busbar_world* world, int32_t x, int32_t y, int32_t z,
                               busbar_block* block);

// The far ends of a block's long links.
busbar_result busbar_get_links(busbar_world* world, int32_t x, int32_t y, int32_t z,
                               const busbar_position** ends, size_t* count);

// Amounts are of one resource. Those that the machine's kind lacks are BUSBAR_NONE.
typedef struct busbar_machine {
  uint32_t struct_size;
  int32_t type;
  int32_t resource;
  int32_t priority;
  busbar_box box;
  int64_t flow;        // As in `busbar_flow`.
  int64_t efficiency;  // The part of its pace at which it ran in the last tick, from 0 to 1000.
  int64_t pace;        // These two are also BUSBAR_NONE unless they have been set.
  int64_t budget;
  int64_t total;   // All that a producer or a consumer has moved.
  int64_t stored;  // These two are of a storage, or of a converter's tanks.
  int64_t capacity;
  int64_t charge_rate;
  int64_t discharge_rate;
} busbar_machine;

// `resource` may be BUSBAR_NONE if the machine has only one.
busbar_result busbar_get_machine(busbar_world* world, int32_t x, int32_t y, int32_t z,
                                 int32_t resource, busbar_machine* machine);

typedef struct busbar_network {
  uint32_t struct_size;
  int32_t type;
  int32_t resource;
  // The conduit that names the network. An edit or a restore may choose another.
  busbar_position root;
  int64_t size;    // How many conduits it has.
  int64_t stored;  // These two are of its pool.
  int64_t capacity;
  int64_t supply;        // What the producers that touch it offered in the last tick.
  int64_t demand;        // What the consumers that touch it asked for.
  int64_t flow;          // What it passed on to machines and to other networks.
  int64_t satisfaction;  // The part of the demand that was met, from 0 to 1000.
} busbar_network;

// Of the conduit at x, y, z.
busbar_result busbar_get_network(busbar_world* world, int32_t x, int32_t y, int32_t z,
                                 busbar_network* network);

// docs/console.md explains these under `why`. Later versions may add causes.
enum {
  BUSBAR_CAUSE_RUNNING = 1,
  BUSBAR_CAUSE_OFF = 2,
  BUSBAR_CAUSE_NO_CONTACT = 3,
  BUSBAR_CAUSE_SHORTAGE = 4,
  BUSBAR_CAUSE_OUTRANKED = 5,
  BUSBAR_CAUSE_CONTACT_FULL = 6,
  BUSBAR_CAUSE_LACKS_INPUT = 7,
  BUSBAR_CAUSE_NEEDS_OWN_OUTPUT = 8,
  BUSBAR_CAUSE_OUTPUT_BLOCKED = 9,
  BUSBAR_CAUSE_BUDGET_SPENT = 10,
  BUSBAR_CAUSE_FEEDS_ITSELF = 11,
  BUSBAR_CAUSE_TAKES_TURNS = 12,
  BUSBAR_CAUSE_NO_SURPLUS = 13
};

typedef struct busbar_explanation {
  uint32_t struct_size;
  int32_t cause;
  int32_t resource;       // Or BUSBAR_NONE.
  busbar_position place;  // The contact or the other machine at fault, or else the machine itself.
  int64_t amount;         // In a tick: what is lacking or to spare, or what the contact carries.
} busbar_explanation;

// Why a machine will not run at its full pace in the coming tick. `text` says it in English, and
// may be null. It takes time for each machine on the grid, so it is not for every tick.
busbar_result busbar_why(busbar_world* world, int32_t x, int32_t y, int32_t z,
                         busbar_explanation* explanation, const char** text);

// ---- Events ----

// Each kind is one bit. docs/events.md says when they are raised.
enum {
  BUSBAR_EVENT_BLOCK_PLACED = 0x1,      // With `type`.
  BUSBAR_EVENT_BLOCK_BROKEN = 0x2,      // With `type`.
  BUSBAR_EVENT_AREA_CHANGED = 0x4,      // For over 1,024 blocks. `other` is the highest corner.
  BUSBAR_EVENT_LINK_ADDED = 0x8,        // `other` is the other end.
  BUSBAR_EVENT_LINK_REMOVED = 0x10,     // Likewise.
  BUSBAR_EVENT_NETWORKS_MERGED = 0x20,  // `other` is the root of the network that joined.
  BUSBAR_EVENT_NETWORK_SPLIT = 0x40,    // `other` is the root of the network that left.
  BUSBAR_EVENT_SHORTAGE_BEGUN = 0x80,   // These four come with `resource`.
  BUSBAR_EVENT_SHORTAGE_ENDED = 0x100,
  BUSBAR_EVENT_STORAGE_FULL = 0x200,
  BUSBAR_EVENT_STORAGE_EMPTY = 0x400,
  BUSBAR_EVENT_BUDGET_SPENT = 0x800,
  BUSBAR_EVENT_CHUNK_LOADED = 0x1000,
  BUSBAR_EVENT_CHUNK_UNLOADED = 0x2000,
  BUSBAR_EVENT_TRIGGER_FIRED = 0x4000,  // `busbar_event_json` names the trigger.
  BUSBAR_EVENT_TRIGGER_FAILED = 0x8000,
  BUSBAR_ALL_EVENTS = 0xffff
};

typedef struct busbar_event {
  int64_t tick;  // How many ticks had ended.
  uint32_t kind;
  int32_t type;  // These two are BUSBAR_NONE unless the kind comes with them.
  int32_t resource;
  int32_t moved;             // 1 if the block was placed or broken by a move.
  busbar_position position;  // A block's lowest corner, a network's root, or a chunk's at y = 0.
  busbar_position other;
} busbar_event;

// Keeps the events of those kinds from now on. At first a world keeps none.
busbar_result busbar_want_events(busbar_world* world, uint32_t kinds);

// The events since the last call, oldest first. A world keeps up to 65,536, and counts the later
// ones in `dropped`, which may be null.
busbar_result busbar_take_events(busbar_world* world, const busbar_event** events, size_t* count,
                                 size_t* dropped);

// All about one of the events that were taken last, as the line of JSON in docs/events.md.
busbar_result busbar_event_json(busbar_world* world, size_t index, const char** json);

// ---- Chunks and snapshots ----
//
// A chunk is a column of 16 by 16 blocks, in one of three states:
// - loaded: its blocks run. `busbar_place`, `busbar_set_section` and `busbar_move` load the chunks
//   that they write to, unless they only write air to an empty one;
// - unloaded: its blocks stand still and are in no network, but the world keeps them, with their
//   part of each pool. Every chunk starts out so, and empty;
// - evicted: only your snapshot has its blocks. Whatever needs them fails as BUSBAR_NOT_LOADED.
//
// A snapshot has a version and a checksum, is the same on every platform, and is not compressed. A
// type in it that the world does not define is kept: its blocks are inert until you define it.

// A block's chunk is its x and z divided by 16, rounded down.
typedef struct busbar_chunk {
  int32_t x, z;
} busbar_chunk;

// To repeat either is no error.
busbar_result busbar_load_chunks(busbar_world* world, const busbar_chunk* chunks, size_t count);
busbar_result busbar_unload_chunks(busbar_world* world, const busbar_chunk* chunks, size_t count);

// A snapshot of a chunk that is not evicted. A loaded one is saved as if it had just unloaded.
busbar_result busbar_save_chunk(busbar_world* world, int32_t chunk_x, int32_t chunk_z,
                                const uint8_t** bytes, size_t* size);

// Frees the memory of an unloaded chunk, so save it first. An empty chunk stays unloaded.
busbar_result busbar_evict_chunk(busbar_world* world, int32_t chunk_x, int32_t chunk_z);

// Puts a chunk's snapshot in the place of all that the world has there, and loads the chunk. It
// fails as BUSBAR_INVALID if the snapshot is of another chunk.
busbar_result busbar_restore_chunk(busbar_world* world, int32_t chunk_x, int32_t chunk_z,
                                   const uint8_t* bytes, size_t size);

// A snapshot of the whole world, but for the blocks of evicted chunks. A server can import it.
busbar_result busbar_save_world(busbar_world* world, const uint8_t** bytes, size_t* size);

// Puts a world's snapshot in the place of all that this world holds, but for its definitions and
// their ids. A world with no type but air takes the snapshot's definitions instead, and new ids.
// Flows are not saved, so all are 0 until the next step.
busbar_result busbar_restore_world(busbar_world* world, const uint8_t* bytes, size_t size);

// ---- The console ----

// Runs one line of docs/console.md that acts on a world, but for `blueprint import` and `blueprint
// export`. `json` is what the server prints with --json: a line for each event that `watch` asked
// for, and then {"ok":true,"value":...} or {"ok":false,"error":"..."}, with no newline after it.
// So it is set even if the command fails. For a blank line or a comment it is "".
//
// Only edits made by commands can be undone. Time, as for `rollback`, is 20 ticks to a second.
busbar_result busbar_command(busbar_world* world, const char* line, const char** json);

#ifdef __cplusplus
}
#endif

#endif
