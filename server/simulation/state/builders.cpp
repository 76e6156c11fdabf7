#include "server/simulation/state/builders.hpp"

#include <algorithm>
#include <bit>

namespace busbar {

void Builders::add(const Built& built) {
  if (built.blocks == 0) return;
  Total& total = totals_[built.builder];
  total.blocks += built.blocks;
  total.machines += built.machines;

  auto& in_chunk = by_chunk_[built.chunk];
  auto* own = std::ranges::find(in_chunk, built.builder, &Built::builder);
  if (own == in_chunk.end()) {
    ++total.chunks;
    in_chunk.push_back(built);
  } else {
    own->blocks += built.blocks;
    own->machines += built.machines;
  }
}

void Builders::remove(Built broken) {
  const auto found = by_chunk_.find(broken.chunk);
  if (found == by_chunk_.end()) return;
  auto& in_chunk = found->second;
  for (const bool own : {true, false}) {
    for (Built& built : in_chunk) {
      if ((built.builder == broken.builder) != own) continue;
      const uint32_t machines = std::min(built.machines, broken.machines);
      const uint32_t blocks =
          machines + std::min(built.blocks - built.machines, broken.blocks - broken.machines);
      Total& total = totals_.at(built.builder);
      total.blocks -= blocks;
      total.machines -= machines;
      for (Built* each : {&built, &broken}) {
        each->blocks -= blocks;
        each->machines -= machines;
      }
      if (built.blocks == 0 && --total.chunks == 0) totals_.erase(built.builder);
    }
  }
  in_chunk.erase(std::ranges::remove(in_chunk, 0U, &Built::blocks).begin(), in_chunk.end());
  if (in_chunk.empty()) by_chunk_.erase(found);
}

Builders::Total Builders::total_of(const std::string& builder) const {
  const auto found = totals_.find(builder);
  return found != totals_.end() ? found->second : Total();
}

bool Builders::has_built_in(const std::string& builder, ChunkPos chunk) const {
  const auto found = by_chunk_.find(chunk);
  return found != by_chunk_.end() &&
         std::ranges::count(found->second, builder, &Built::builder) > 0;
}

std::vector<Built> Builders::all() const {
  std::vector<Built> all;
  for (const auto& [chunk, in_chunk] : by_chunk_)
    all.insert(all.end(), in_chunk.begin(), in_chunk.end());
  return all;
}

Built built_by(const Content& content, const Placement& placement, std::string builder) {
  const auto& [corners, spec] = placement;
  const uint32_t pieces = spec.stays || spec.block.type == air ? 0 : std::popcount(corners.blocks);
  return {chunk_of(corners.brick), std::move(builder), pieces,
          is_machine(content.types[spec.block.type].kind) ? pieces : 0};
}

}  // namespace busbar
