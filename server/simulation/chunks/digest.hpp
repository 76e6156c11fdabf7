#pragma once

// The hash and the audit: two looks at the whole world, unloaded chunks included.

#include <cstdint>
#include <vector>

#include "server/simulation/state/world.hpp"

namespace busbar {

// Saves keep it, so it must not change between releases. It goes by names, not by ids.
ChunkSummary summarize(const Content& content, const ChunkImage& chunk);

// A digest of all that decides the next tick.
uint64_t hash(const World& world);

struct Balance {
  Wide produced = 0;
  Wide inserted = 0;
  Wide consumed = 0;
  Wide extracted = 0;
  Wide spilled = 0;
  Wide stored = 0;

  [[nodiscard]] Wide surplus() const {
    return consumed + extracted + spilled + stored - produced - inserted;
  }
};

// By resource. `stored` is counted afresh from pools, machines and the shelf.
std::vector<Balance> audit(const World& world);
Result<> check_balances(const Content& content, const std::vector<Balance>& balances);

}  // namespace busbar
