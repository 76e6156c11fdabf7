#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/simulation/state/world.hpp"

namespace busbar {

// The reach of one who sees nothing.
inline constexpr Box nowhere{{0, max_y + 1, 0}, {0, max_y + 1, 0}};

// How many blocks one may change in a tick.
struct Allowance {
  uint64_t limit = max_box_blocks;
  uint64_t spent = 0;
  uint64_t searched = 0;  // Work that changes nothing, in blocks. It has the same limit.
};

// Who edits, and within what bounds.
struct Editor {
  std::string player;        // In lower case. Empty for the console.
  bool trusted = true;       // It may make resources from nothing.
  std::optional<Box> reach;  // Without it, anywhere.
  Allowance allowance;
  Purpose purpose = Purpose::edit;
  bool is_console = false;  // It pins what it builds in, and loads a chunk for nothing else.
};

inline const Editor console_editor{.is_console = true};

Result<> check_trusted(const Editor& editor, std::string_view what);
Result<> check_reach(const Editor& editor, Position position);
// Names a corner that is out of reach.
Result<> check_reach(const Editor& editor, Box box);

// Fails as too large if no tick would allow it, and as busy if a later one would.
Result<> spend(Allowance& allowance, uint64_t blocks, std::optional<Position> place);
// For an edit that has turned out to be of `blocks`, of which `paid` are spent.
Result<> spend_more(Allowance& allowance, uint64_t paid, uint64_t blocks);

}  // namespace busbar
