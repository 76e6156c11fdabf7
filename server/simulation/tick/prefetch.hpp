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
template <typename T>
std::span<const T> head_of(const std::vector<T>& items) {
  return std::span(items).first(std::min<size_t>(items.size(), 128));
}

// Each pointer on the way to an island's data is followed one turn after it was asked for.
[[gnu::always_inline]] inline void prefetch_islands(const World& world,
                                                    std::span<const IslandId> coming) {
  const Slab<Island>& islands = world.islands.all;
  if (coming.size() > 2) prefetch(islands[coming[2]]);
  if (coming.size() > 1) {
    const Island& island = islands[coming[1]];
    __builtin_prefetch(island.networks.data());
    __builtin_prefetch(island.drifting.data());
    __builtin_prefetch(island.problem.nodes.data());
  }
  if (!coming.empty()) {
    const Island& island = islands[coming[0]];
    for (const NetworkId id : head_of(island.networks)) prefetch(world.networks[id]);
    for (const MachineId id : head_of(island.drifting)) prefetch(world.machines[id]);
    prefetch_bytes(std::as_bytes(head_of(island.problem.parties)));
    prefetch_bytes(std::as_bytes(head_of(island.owners)));
    prefetch_bytes(std::as_bytes(head_of(island.amounts)));
  }
}

}  // namespace busbar
