#include "server/simulation/edits/growth.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/simulation/state/memory.hpp"

namespace busbar {
namespace {

Result<> check_memory(const World& world, const Limits& limits, size_t more_bytes) {
  if (estimated_bytes(world) + more_bytes <= limits.world_bytes) return {};
  return fail(
      ErrorCode::too_large,
      fmt::format("the world would pass its limit of {} MiB of memory", limits.world_bytes >> 20U));
}

Result<> check_count(size_t count, size_t more, size_t limit, std::string_view what) {
  if (more == 0 || count + more <= limit) return {};
  return fail(ErrorCode::too_large,
              fmt::format("a builder may have {} {}, and you have {}; remove some first", limit,
                          what, count));
}

}  // namespace

Result<> check_growth(const World& world, const Editor& editor, const Patch& patch) {
  const std::string player = editor.player();
  Builders::Total more;
  size_t groups = 0;
  std::vector<ChunkPos> new_chunks;
  for (const Placement& placement : patch.placements) {
    const Built built = built_by(*world.content, placement, {});
    if (built.blocks == 0) continue;
    ++groups;
    more.blocks += built.blocks;
    more.machines += built.machines;
    if (!editor.is_trusted() && !world.builders.has_built_in(player, built.chunk))
      new_chunks.push_back(built.chunk);
  }
  if (groups == 0 && patch.linked.empty()) return {};
  size_t carried = 0;
  for (const Carried& each : patch.carried) carried += std::popcount(each.corners.blocks);
  if (carried > 0 && carried == more.blocks) more = {};
  TRY(check_memory(world, editor.limits,
                   groups * bytes_a_group + more.machines * bytes_a_machine +
                       2 * patch.linked.size() * bytes_a_link_end));
  if (editor.is_trusted()) return {};

  const Limits& limits = editor.limits;
  const Builders::Total total = world.builders.total_of(player);
  TRY(check_count(total.machines, more.machines, limits.machines_per_builder, "machines"));
  TRY(check_count(total.blocks, more.blocks, limits.blocks_per_builder, "blocks"));
  return check_count(total.chunks, distinct(std::move(new_chunks)).size(),
                     limits.chunks_per_builder, "chunks with blocks");
}

Result<> check_room_to_load(const World& world, const Editor& editor,
                            std::span<const ChunkPos> chunks) {
  const auto holds_something = [&](ChunkPos chunk) { return world.unloaded.contains(chunk); };
  return std::ranges::any_of(chunks, holds_something) ? check_memory(world, editor.limits, 0)
                                                      : Result<>();
}

Result<> make_room_in_history(World& world, const Editor& editor) {
  const size_t limit = editor.limits.history_entries_per_builder;
  if (editor.is_trusted() ||
      world.history.make_room(editor.player(), limit, world.batch.unix_seconds))
    return {};
  return fail(ErrorCode::busy,
              fmt::format("your edits of the last day fill the {} entries of history that a "
                          "builder may have; try again later",
                          limit));
}

}  // namespace busbar
