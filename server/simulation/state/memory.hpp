#pragma once
// An estimate of the memory that a world takes, from counts that it keeps anyway. The figures lean
// to the high side of what the benchmarks measure, for wires in lines and machines that differ.

#include "server/simulation/state/world.hpp"

namespace busbar {

inline constexpr size_t bytes_a_group = 320;  // With its part of the topology.
inline constexpr size_t bytes_a_machine = 320;
inline constexpr size_t bytes_a_link_end = 384;

inline size_t estimated_bytes(const Section& section) {
  return section.empty() ? 0 : 1024 + bytes_a_group * section.group_count();
}

inline size_t estimated_bytes(const std::vector<SectionSlot>& sections) {
  size_t bytes = 0;
  for (const SectionSlot& slot : sections) bytes += estimated_bytes(*slot.blocks);
  return bytes;
}

inline size_t estimated_bytes(const World& world) {
  return world.section_bytes + bytes_a_machine * world.machines.used() +
         bytes_a_link_end * world.link_end_count +
         512 * (world.network_count + world.islands.individuals.used()) +
         256 * (world.chunks.size() + world.unloaded.size() + world.islands.junctions.size()) +
         200 * world.history.placements() + world.kept_bytes;
}

}  // namespace busbar
