#pragma once

// What stands before a snapshot's message: a magic, a length, a checksum, a kind and a version.

#include <cstdint>
#include <string>
#include <string_view>

#include "common/error.hpp"

namespace busbar::format {

enum class SnapshotKind : uint8_t { world = 1, chunk };

inline constexpr uint8_t snapshot_version = 1;

// A few bytes can describe a section full of machines, which take a megabyte to run. So a snapshot
// must be long enough for its blocks, and the rare one that is too short is padded.
constexpr uint64_t max_blocks_in(uint64_t snapshot_bytes) { return 65'536 + 4 * snapshot_bytes; }

// `blocks` is how many the message holds, air aside.
std::string seal_snapshot(SnapshotKind kind, std::string message, uint64_t blocks = 0,
                          uint8_t version = snapshot_version);

// The message. It fails as snapshot.hpp says.
Result<std::string_view> unseal_snapshot(SnapshotKind kind, std::string_view snapshot);

std::unexpected<Error> damaged_snapshot(std::string_view why);

}  // namespace busbar::format
