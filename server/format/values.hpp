#pragma once

// The small messages that the others are made of.
//
// Throughout this folder, `write_x` adds the fields of a message and `read_x` takes them. Reading
// trusts nothing: what it gives is safe to load.

#include "server/format/message.hpp"
#include "server/simulation/patch.hpp"

namespace busbar::format {

// These two read any coordinates, which the caller checks.
void write_position(Writer& out, Position position);
Position read_position(Reader in);
void write_box(Writer& out, Box box);
Box read_box(Reader in);

void write_block(Writer& out, Block block);
// Its type is below `types`.
Result<Block> read_block(Reader in, size_t types);

void write_chunk_position(Writer& out, ChunkPos chunk);
Result<ChunkPos> read_chunk_position(Reader in);

void write_extent(Writer& out, Extent extent);
Result<Extent> read_extent(Reader in);

// Of batches and of edits. Counting on from here does not overflow SQLite's integers.
inline constexpr uint64_t max_count = uint64_t{1} << 62;

// No ledger reaches it, and the sum of a thousand such amounts does not overflow.
inline constexpr Wide max_total = Wide{1} << 116;

void write_total(Writer& out, Wide amount);
// It lies in 0..most.
Result<Wide> read_total(Reader in, Wide most = max_total);

void write_settings(Writer& out, const MachineSettings& settings);
Result<MachineSettings> read_settings(Reader in);

void write_link(Writer& out, LongLink link);
Result<LongLink> read_link(Reader in);

// Some messages list the names of their types and resources, and refer to those by index.

// The index of `name` in `names`, where it is added if new.
uint16_t intern(std::vector<std::string_view>& names, std::string_view name);
Result<std::vector<TypeId>> read_type_names(Reader in, Field field, const Content& content);
Result<std::vector<ResourceId>> read_resource_names(Reader in, Field field, const Content& content);

}  // namespace busbar::format
