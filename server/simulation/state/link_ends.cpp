#include "server/simulation/state/link_ends.hpp"

#include "server/simulation/state/capture.hpp"

namespace busbar {
namespace {

// Null if the chunk is only on disk, or has never held anything.
const LinkEnds* link_ends_in(const World& world, ChunkPos position) {
  if (const auto chunk = world.chunks.find(position); chunk != world.chunks.end())
    return &chunk->second.links;
  const auto unloaded = world.unloaded.find(position);
  return unloaded != world.unloaded.end() && unloaded->second.image ? &unloaded->second.image->links
                                                                    : nullptr;
}

bool lists(const LinkEnds& ends, Position block, Position far_end) {
  const auto found = ends.find(block);
  return found != ends.end() && std::ranges::binary_search(found->second, far_end);
}

void note_end(World& world, Position block) {
  world.changes.link_ends.push_back(block);
  notify_watchers(world.triggers, Watched::brick(block));
}

void erase_loaded_end(World& world, Chunk& chunk, Position block, Position far_end) {
  before_change(world, chunk_of(block), chunk);
  if (!remove_end(chunk.links, block, far_end)) return;
  --world.link_end_count;
  note_end(world, block);
}

// That is so only if the far end's chunk has been reset or replaced. One that the world does not
// know may yet be brought by a game that saves by chunk.
bool has_lost_far_end(const World& world, LongLink link) {
  const ChunkPos there = chunk_of(link.b);
  if (const auto chunk = world.chunks.find(there); chunk != world.chunks.end())
    return !lists(chunk->second.links, link.b, link.a);
  const auto unloaded = world.unloaded.find(there);
  return unloaded != world.unloaded.end() && unloaded->second.summary.digest == 0;
}

}  // namespace

FarEnds far_ends_of(const World& world, Position block) {
  const LinkEnds* ends = link_ends_in(world, chunk_of(block));
  if (ends == nullptr) return {};
  const auto found = ends->find(block);
  if (found == ends->end()) return {};
  FarEnds far_ends = found->second;
  if (const auto cut = world.cut_links.find(chunk_of(block)); cut != world.cut_links.end()) {
    const auto is_cut = [&](Position far_end) {
      return std::ranges::count(cut->second, LongLink{block, far_end}) > 0;
    };
    far_ends.erase(std::ranges::remove_if(far_ends, is_cut).begin(), far_ends.end());
  }
  return far_ends;
}

bool has_links(const World& world, ChunkPos chunk) {
  const LinkEnds* ends = link_ends_in(world, chunk);
  return ends != nullptr && !ends->empty();
}

LongLinks links_of(const World& world, std::span<const Selection> blocks) {
  LongLinks links;
  for (const Selection& selection : blocks) {
    const LinkEnds* ends = link_ends_in(world, chunk_of(selection.brick));
    if (ends == nullptr || ends->empty()) continue;
    for_each_position(selection, [&](Position block) {
      if (!ends->contains(block)) return;
      for (const Position far_end : far_ends_of(world, block))
        links.push_back(link_between(block, far_end));
    });
  }
  std::ranges::sort(links);
  links.erase(std::ranges::unique(links).begin(), links.end());
  return links;
}

bool is_loaded(const World& world, LongLink link) {
  const auto lists_it = [&](Position block, Position far_end) {
    const auto chunk = world.chunks.find(chunk_of(block));
    return chunk != world.chunks.end() && lists(chunk->second.links, block, far_end);
  };
  return lists_it(link.a, link.b) && lists_it(link.b, link.a);
}

void store_link(World& world, LongLink link) {
  for (const auto [block, far_end] : {link, {link.b, link.a}}) {
    Chunk& chunk = world.chunks.at(chunk_of(block));
    before_change(world, chunk_of(block), chunk);
    world.link_end_count += add_end(chunk.links, block, far_end) ? 1 : 0;
    note_end(world, block);
  }
}

void erase_link(World& world, LongLink link) {
  for (const LongLink end : {link, {link.b, link.a}}) {
    const ChunkPos position = chunk_of(end.a);
    if (const auto chunk = world.chunks.find(position); chunk != world.chunks.end()) {
      erase_loaded_end(world, chunk->second, end.a, end.b);
    } else if (world.unloaded.contains(position)) {
      world.cut_links[position].push_back(end);
    }
  }
}

void restore_link_ends(World& world, ChunkPos position, const LinkEnds& saved) {
  LinkEnds& ends = world.chunks.at(position).links;
  ends = saved;
  if (const auto cut = world.cut_links.find(position); cut != world.cut_links.end()) {
    for (const auto [block, far_end] : cut->second) remove_end(ends, block, far_end);
    world.cut_links.erase(cut);
  }
  for (const LongLink link : list_ends(ends)) {
    if (has_lost_far_end(world, link)) {
      remove_end(ends, link.a, link.b);
    } else {
      ++world.link_end_count;
    }
  }
}

void forget_links_into(World& world, ChunkPos position) {
  world.cut_links.erase(position);
  for (auto& [where, chunk] : world.chunks) {
    for (const auto [block, far_end] : list_ends(chunk.links)) {
      if (chunk_of(far_end) == position) erase_loaded_end(world, chunk, block, far_end);
    }
  }
}

LongLinks list_cut_links(const World& world) {
  LongLinks all;
  for (const auto& [chunk, links] : world.cut_links)
    all.insert(all.end(), links.begin(), links.end());
  std::ranges::sort(all);
  return all;
}

}  // namespace busbar
