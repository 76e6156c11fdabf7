#pragma once

#include <optional>
#include <string>

#include "common/text.hpp"
#include "server/simulation/history.hpp"

namespace busbar {

// Each may do all that those before it may.
enum class Trust : uint8_t {
  builder,
  backend,  // It may make resources from nothing, and has no allowance.
  host,     // The console or the server itself. It loads a chunk only to build in it, and pins it.
};

// The reach of one who sees nothing.
inline constexpr Box nowhere{{0, max_y + 1, 0}, {0, max_y + 1, 0}};

// How many blocks one may change in a tick.
struct Allowance {
  uint64_t limit = max_box_blocks;
  uint64_t spent = 0;
  uint64_t searched = 0;  // Work that changes nothing, in blocks. It has the same limit.
};

// How far an edit may let a world grow.
struct Limits {
  size_t loaded_chunks = SIZE_MAX;
  size_t triggers_per_player = SIZE_MAX;
  size_t blueprints_per_player = SIZE_MAX;
  size_t kept_bytes = SIZE_MAX;   // Of all blueprints and triggers, as saved.
  size_t world_bytes = SIZE_MAX;  // Of memory, by estimate.

  // These bind only builders.
  size_t blocks_per_builder = SIZE_MAX;
  size_t machines_per_builder = SIZE_MAX;
  size_t chunks_per_builder = SIZE_MAX;
  size_t history_entries_per_builder = SIZE_MAX;
  size_t blueprint_bytes_per_builder = SIZE_MAX;
  int32_t widest_reach = INT32_MAX;  // In blocks, along x or z.
};

// Who edits, and within what bounds.
struct Editor {
  std::string name;  // As the player writes it. Empty for the console.
  Trust trust = Trust::builder;
  std::optional<Box> reach;  // Without it, anywhere.
  Allowance allowance;
  Limits limits;
  Purpose purpose = Purpose::edit;

  // The name under which the history, blueprints and triggers know the player.
  [[nodiscard]] std::string player() const { return lower_case(name); }
  [[nodiscard]] bool is_trusted() const { return trust >= Trust::backend; }
  [[nodiscard]] bool is_host() const { return trust == Trust::host; }
};

Result<> check_trusted(const Editor& editor, std::string_view what);

Result<> check_reach(const Editor& editor, Position position);

// Names a corner that is out of reach.
Result<> check_reach(const Editor& editor, Box box);

// Fails as too large if no tick would allow it, and as busy if a later one would.
Result<> spend(Allowance& allowance, uint64_t blocks, std::optional<Position> place);

// For an edit that has turned out to be of `blocks`, of which `paid` are spent.
Result<> spend_more(Allowance& allowance, uint64_t paid, uint64_t blocks);

// For work that changes no block, measured in the blocks that would take as long.
Result<> charge(Editor& editor, uint64_t work);

}  // namespace busbar
