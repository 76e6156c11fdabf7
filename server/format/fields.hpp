#pragma once

// The numbers of the fields in proto/busbar/save/v1/save.proto, which defines the format, and in
// the messages that it takes from world.proto. The tests in tests/format hold them together.

#include <cstdint>

namespace busbar::format {

using Field = uint32_t;

}  // namespace busbar::format

// clang-format off
namespace busbar::format::field {

namespace position { enum : Field { x = 1, y, z }; }
namespace box { enum : Field { low = 1, high }; }
namespace chunk_position { enum : Field { x = 1, z }; }
namespace total { enum : Field { low = 1, high }; }
namespace content { enum : Field { resources = 1, types, no_direct_contacts }; }
namespace resource { enum : Field { name = 1, unit }; }
namespace port { enum : Field { use = 1, resource, rate, capacity, discharge_rate }; }
namespace block_type {
  enum : Field { name = 1, kind, ports, priority, missing, size, reach, covers, surplus, tank,
                 aliases };
}
namespace block {
  enum : Field { type = 1, disabled, facing, east, west, up, down, south, north, in_faces, out_faces
                 };
}
namespace long_link { enum : Field { a = 1, b }; }
namespace blocks { enum : Field { palette = 1, runs }; }
namespace drive { enum : Field { positions = 1, figures, values }; }

namespace section { enum : Field { origin = 1, types, blocks }; }
namespace settings {
  enum : Field { load = 1, priority, budget, pace, capacity, charge_rate, discharge_rate };
}
namespace machine { enum : Field { place = 1, settings, total }; }
namespace holding { enum : Field { place = 1, use, resource, amount }; }
namespace amounts {
  enum : Field { position = 1, sections, resources, machines, holdings, bodies, links };
}
namespace stored { enum : Field { resource = 1, amount }; }
namespace summary { enum : Field { position = 1, digest, stored }; }
namespace options { enum : Field { keep_loaded = 1, backends_only, restore_contents }; }
namespace selection { enum : Field { brick = 1, corners }; }
namespace placement { enum : Field { brick = 1, corners, block, size, settings, stays }; }
namespace carried { enum : Field { from = 1, offset }; }
namespace contents { enum : Field { blocks = 1, use, resource, amount }; }
namespace history_entry {
  enum : Field { tick = 1, unix_seconds, purpose, player, before, after, forgotten, gap, linked,
                 unlinked, carried, spilled };
}
namespace history_page { enum : Field { first = 1, types, entries, resources }; }
namespace owned_name { enum : Field { owner = 1, name }; }
namespace blueprint { enum : Field { size = 1, types, placements, links }; }
namespace kept_blueprint { enum : Field { key = 1, blueprint }; }
namespace authority { enum : Field { account = 1, guest, trusted, reach }; }
namespace trigger { enum : Field { key = 1, text, authority, armed, held, fired, error }; }
namespace fired_command { enum : Field { trigger = 1, authority, text }; }
namespace header_type { enum : Field { scale = 1, ever_placed }; }
namespace ledger_entry { enum : Field { produced = 1, inserted, consumed, extracted, spilled }; }
namespace passed { enum : Field { position = 1, resource, inserted, extracted }; }
namespace built { enum : Field { chunk = 1, builder, blocks, machines }; }
namespace header {
  enum : Field { rules_version = 1, content, options, tick, last_batch, types, ledger, passed,
                 receipts, pins, loaded, blueprints, triggers, commands, paused_owners, built,
                 stored_chunks, cut_links };
}
namespace receipt { enum : Field { client = 1, number, seen, result, trusted }; }
namespace block_state { enum : Field { block = 1, settings, stored }; }
namespace refund { enum : Field { entry = 1, contents, offset }; }
namespace patched {
  enum : Field { placements = 1, stored, purpose, by_builder, linked, unlinked, carried, refunds,
                 sets_budgets };
}
namespace state_set { enum : Field { position = 1, state }; }
namespace transferred { enum : Field { position = 1, resource, amount }; }
namespace scaled { enum : Field { type = 1, factor }; }
namespace chunks_changed { enum : Field { how = 1, chunks }; }
namespace effect {
  enum : Field { actor = 1, patched, state_set, transferred, scaled, chunks, options, receipt,
                 blueprint, trigger_added, trigger_removed, command_ran, command_index,
                 triggers_paused, drive };
}
namespace batch { enum : Field { number = 1, tick, effects, unix_seconds }; }
namespace snapshot { enum : Field { padding = 15 }; }  // Of both kinds.
namespace chunk_snapshot { enum : Field { amounts = 1, sections }; }
namespace world_snapshot { enum : Field { header = 1, chunks, evicted, history }; }

}  // namespace busbar::format::field
// clang-format on
