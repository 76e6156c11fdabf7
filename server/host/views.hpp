#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "server/simulation/simulation.hpp"

namespace busbar::host {

// Counts the views that cover each chunk, and keeps those chunks loaded.
class Views {
 public:
  void hold(ChunkPos chunk) { ++counts_[chunk]; }

  void release(ChunkPos chunk) {
    if (--counts_.at(chunk) > 0) return;
    counts_.erase(chunk);
    released_.push_back(chunk);
  }

  [[nodiscard]] uint32_t count(ChunkPos chunk) const {
    return counts_.contains(chunk) ? counts_.at(chunk) : 0;
  }

  // Ends a batch.
  void unload_unused(Simulation& world) {
    world.unload_unused(std::exchange(released_, {}),
                        [&](ChunkPos chunk) { return counts_.contains(chunk); });
  }

  // A save does not tell which chunks were loaded only for a view.
  void release_all(const Simulation& world) { released_ = world.loaded_chunks(); }

 private:
  absl::flat_hash_map<ChunkPos, uint32_t> counts_;
  std::vector<ChunkPos> released_;
};

}  // namespace busbar::host
