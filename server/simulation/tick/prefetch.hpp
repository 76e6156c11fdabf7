#pragma once

// In a large world, a small island takes longer to fetch from memory than to solve. So the tick
// asks for what the next ones need while it works on this one.

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "server/simulation/state/world.hpp"

namespace busbar {

// All of these are forced inline, or g++ takes them for functions without effect and drops them.

[[gnu::always_inline]] inline void prefetch_bytes(std::span<const std::byte> bytes) {
  constexpr size_t cache_line = 64;
  for (size_t at = 0; at < bytes.size(); at += cache_line) __builtin_prefetch(&bytes[at]);
  if (!bytes.empty()) __builtin_prefetch(&bytes.back());
}

template <typename T>
[[gnu::always_inline]] inline void prefetch(const T& object) {
  prefetch_bytes(std::as_bytes(std::span(&object, 1)));
}

// The processor finds the rest of a long array by itself.
auto head_of(const auto& items) {
  return std::span(items).first(std::min<size_t>(items.size(), 128));
}

// Each pointer on the way to an island's data is followed one turn after it was asked for.
[[gnu::always_inline]] inline void prefetch_islands(const World& world,
                                                    std::span<const IslandId> coming) {
  const Islands& islands = world.islands;
  const auto cohorts_of = [&](IslandId id) {
    const auto& networks = islands.all[id].networks;
    return networks.empty() ? std::span<const CohortId>()
                            : head_of(world.networks[networks[0]].cohorts);
  };
  if (coming.size() > 3) prefetch(islands.all[coming[3]]);
  if (coming.size() > 2) {
    for (const NetworkId id : head_of(islands.all[coming[2]].networks))
      prefetch(world.networks[id]);
  }
  if (coming.size() > 1) {
    for (const CohortId id : cohorts_of(coming[1])) prefetch(islands.cohorts[id]);
  }
  if (coming.empty()) return;
  for (const MachineId id : head_of(islands.all[coming[0]].drifting)) prefetch(world.machines[id]);
  for (const CohortId id : cohorts_of(coming[0])) {
    if (const auto* mixed = std::get_if<MixedMembers>(&islands.cohorts[id].members))
      prefetch_bytes(std::as_bytes(head_of(mixed->slots())));
  }
}

}  // namespace busbar
