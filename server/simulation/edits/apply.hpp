#pragma once

// Carries out orders. Each happens wholly, or fails and changes nothing.

#include <vector>

#include "server/simulation/edit.hpp"
#include "server/simulation/edits/editor.hpp"

namespace busbar {

inline constexpr size_t max_skipped_named = 16;

struct Outcome {
  uint64_t blocks = 0;  // Changed, or copied.
  Amount moved = 0;
  uint64_t skipped = 0;
  std::vector<Position> skipped_at;
};

std::vector<ChunkPos> needs_of(const World& world, const Editor& editor, const Edit& edit);

// The caller has made the editor the world's actor.
Result<Outcome> apply_edit(World& world, Editor& editor, const Edit& edit);

struct Preview {
  Result<Outcome> outcome;  // What `apply_edit` would give.
  Placements placements;    // What it would write, if it got as far as to know.
};

Preview preview(const World& world, Editor& editor, const Build& build);

Result<> check_move(const Content& content, const Editor& editor, const Move& move);

// Makes a block within reach readable for this batch.
Result<> load_around(World& world, const Editor& editor, Position position);

}  // namespace busbar
