#include "server/simulation/chunks/loading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

#include "server/simulation/box.hpp"
#include "server/simulation/chunks/digest.hpp"
#include "server/simulation/chunks/images.hpp"
#include "server/simulation/grid/contacts.hpp"
#include "server/simulation/grid/machines.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/grid/reservoir.hpp"
#include "server/simulation/grid/structure.hpp"
#include "server/simulation/state/capture.hpp"
#include "server/simulation/state/link_ends.hpp"
#include "server/simulation/state/memory.hpp"

namespace busbar {
namespace {

using How = ChunksChanged::How;

void record_chunks(World& world, How how, std::vector<ChunkPos> chunks) {
  if (!chunks.empty()) world.record(ChunksChanged{how, std::move(chunks)});
}

void restore_machine(World& world, const MachineImage& image) {
  const BlockType& type = world.type(block_at(world, image.position).type);
  if (type.missing) world.chunks.at(chunk_of(image.position)).dormant_machines.push_back(image);
  if (!is_machine(type.kind) || body_at(world, image.position).low != image.position) return;
  Machine& machine = world.machines[machine_at(world, image.position)];
  if (counts_amounts(type.kind)) machine.ports[0].level.set(world.tick, image.total);
  configure(machine, fit_to(type, image.settings), world.tick);
}

// The pack may have changed since it was put away: what no longer fits is spilled.
void restore_holding(World& world, const Holding& holding) {
  const BlockType& type = world.type(block_at(world, holding.position).type);
  if (type.missing) {
    world.chunks.at(chunk_of(holding.position)).dormant_holdings.push_back(holding);
    return;
  }
  world.ledger[holding.resource].spilled += holding.amount - put_back(world, holding);
}

void announce(World& world, EventType type, ChunkPos chunk) {
  notify_watchers(world.triggers, Watched::chunk(chunk));
  world.raise([&] { return Event{type, chunk}; });
}

// Its holdings are only appended. They come last, since one conduit may hold the pool of a network
// that spans all the chunks that are being loaded.
void load_blocks(World& world, ChunkPos position, std::vector<Holding>& holdings) {
  assert(!world.chunks.contains(position) && is_in_memory(world, position));
  Chunk& chunk = world.chunks[position];
  chunk.capture_mark = world.saving.mark;
  world.released.push_back(position);
  announce(world, EventType::chunk_loaded, position);
  const auto unloaded = world.unloaded.find(position);
  if (unloaded == world.unloaded.end()) {
    world.cut_links.erase(position);  // An empty snapshot may have replaced what listed them.
    return;
  }
  const std::shared_ptr<const ChunkImage> kept = std::move(unloaded->second.image);
  world.unloaded.erase(unloaded);

  const ChunkImage& image = *kept;
  chunk.sections = image.sections;
  world.section_bytes += estimated_bytes(chunk.sections);
  chunk.bodies = image.bodies;
  // The pack may have made a conduit of a large machine.
  erase_if(chunk.bodies, [&](const auto& entry) {
    return world.type(block_at(world, entry.first).type).kind == Kind::conduit;
  });
  chunk.ever_filled = true;
  restore_link_ends(world, position, image.links);
  std::vector<Selection> blocks;
  select_all(position, chunk.sections, blocks);
  attach(world, blocks);
  for (const MachineImage& machine : image.machines) restore_machine(world, machine);
  for (const Box body : distinct_bodies(position, image.bodies)) body_changed(world, body);
  holdings.insert(holdings.end(), image.holdings.begin(), image.holdings.end());
}

void keep_unloaded(World& world, ChunkImage chunk) {
  const auto image = std::make_shared<const ChunkImage>(std::move(chunk));
  world.unloaded[image->position] = {summarize(*world.content, *image), image, world.saving.epoch};
}

bool stays(const World& world, ChunkPos position) {
  if (world.pins.contains(position)) return true;
  const auto chunk = world.chunks.find(position);
  return world.options.keep_loaded && chunk != world.chunks.end() &&
         !chunk->second.sections.empty();
}

}  // namespace

void deliver(World& world, ChunkPos chunk, Result<ChunkImage> image) {
  if (is_in_memory(world, chunk)) return;
  UnloadedChunk& unloaded = world.unloaded.at(chunk);
  if (image) {
    unloaded.image = std::make_shared<const ChunkImage>(*std::move(image));
  } else {
    unloaded.damage = image.error();
    // A read that failed for want of the disk is tried again when the chunk is next needed.
    if (image.error().code == ErrorCode::unavailable) world.misread.push_back(chunk);
  }
}

Result<std::vector<ChunkPos>> plan_loading(const World& world, std::span<const ChunkPos> chunks,
                                           size_t max_loaded) {
  std::vector<ChunkPos> wanted;
  std::ranges::copy_if(chunks, std::back_inserter(wanted),
                       [&](ChunkPos chunk) { return !world.chunks.contains(chunk); });
  TRY(check_in_memory(world, wanted));
  if (!wanted.empty() && world.chunks.size() + wanted.size() > max_loaded) {
    return fail(ErrorCode::too_large,
                fmt::format("{} more chunks would pass the limit of {} loaded chunks",
                            wanted.size(), max_loaded));
  }
  return wanted;
}

Result<> load_chunks(World& world, std::span<const ChunkPos> chunks, size_t max_loaded) {
  std::vector<ChunkPos> wanted = TRY(plan_loading(world, chunks, max_loaded));
  std::vector<Holding> holdings;
  for (const ChunkPos chunk : wanted) load_blocks(world, chunk, holdings);
  for (const Holding& holding : holdings) restore_holding(world, holding);
  record_chunks(world, How::loaded, std::move(wanted));
  return {};
}

Result<> restore_chunks(World& world, std::span<const ChunkPos> chunks, const Fetch& fetch) {
  std::vector<Holding> holdings;
  for (const ChunkPos chunk : chunks) {
    TRY(fetch(chunk));
    if (check_in_memory(world, {&chunk, 1})) load_blocks(world, chunk, holdings);
  }
  for (const Holding& holding : holdings) restore_holding(world, holding);
  return {};
}

Result<> pin(World& world, std::span<const ChunkPos> chunks, size_t max_loaded) {
  TRY(load_chunks(world, chunks, max_loaded));
  std::vector<ChunkPos> pinned;
  for (const ChunkPos chunk : chunks) {
    if (world.pins.insert(chunk).second) pinned.push_back(chunk);
  }
  record_chunks(world, How::pinned, std::move(pinned));
  return {};
}

void unpin(World& world, std::vector<ChunkPos> chunks) {
  std::erase_if(chunks, [&](ChunkPos chunk) { return world.pins.erase(chunk) == 0; });
  world.released.insert(world.released.end(), chunks.begin(), chunks.end());
  record_chunks(world, How::unpinned, std::move(chunks));
}

void unload_chunks(World& world, std::vector<ChunkPos> chunks) {
  std::erase_if(chunks, [&](ChunkPos chunk) { return !world.chunks.contains(chunk); });
  if (chunks.empty()) return;
  chunks = distinct(std::move(chunks));

  std::vector<Selection> blocks;
  std::vector<Box> bodies;
  for (ChunkImage& image : images_of(world, chunks)) {
    std::ranges::copy(distinct_bodies(image.position, image.bodies), std::back_inserter(bodies));
    select_all(image.position, image.sections, blocks);
    keep_unloaded(world, std::move(image));
  }
  const Detached detached = detach(world, blocks);
  for (const ChunkPos chunk : chunks) {
    before_change(world, chunk, world.chunks.at(chunk));
    world.section_bytes -= estimated_bytes(world.chunks.at(chunk).sections);
    for (const auto& [block, far_ends] : world.chunks.at(chunk).links)
      world.link_end_count -= far_ends.size();
    world.chunks.erase(chunk);
    announce(world, EventType::chunk_unloaded, chunk);
  }
  for (const Box body : bodies) body_changed(world, body);
  for (const Position position : detached.touched) contacts_changed(world, position);
  record_chunks(world, How::unloaded, std::move(chunks));
}

void unload_released(World& world, const std::function<bool(ChunkPos)>& is_held) {
  for (const ChunkPos chunk : std::exchange(world.misread, {})) {
    if (world.unloaded.contains(chunk)) world.unloaded.at(chunk).damage.reset();
  }
  std::erase_if(world.released,
                [&](ChunkPos chunk) { return stays(world, chunk) || (is_held && is_held(chunk)); });
  unload_chunks(world, std::exchange(world.released, {}));
}

void replace_chunk(World& world, ChunkImage image) {
  const ChunkPos position = image.position;
  unload_chunks(world, {position});
  const UnloadedChunk old = world.unloaded[position];
  if (old.image) {
    for (const auto [block, far_end] : list_ends(old.image->links)) {
      const auto kept = image.links.find(block);
      if (kept == image.links.end() || std::ranges::count(kept->second, far_end) == 0)
        erase_link(world, {block, far_end});
    }
  }
  for (const SectionSlot& slot : image.sections) {
    slot.blocks->for_each_group(
        {}, [&](Selection /*group*/, Block block) { world.ever_placed[block.type] = true; });
  }
  keep_unloaded(world, std::move(image));
  const ChunkSummary& summary = world.unloaded.at(position).summary;
  if (summary.digest == old.summary.digest) return;
  for (const auto& [resource, amount] : old.summary.stored)
    world.ledger[resource].extracted += amount;
  for (const auto& [resource, amount] : summary.stored) world.ledger[resource].inserted += amount;
}

void discard_chunk(World& world, ChunkPos chunk) {
  if (!world.unloaded.contains(chunk)) return;
  keep_unloaded(world, {.position = chunk});
  forget_links_into(world, chunk);
  // Its summary may be lost too, so the books have to tell what it held.
  const std::vector<Balance> balances = audit(world);
  for (size_t i = 0; i < balances.size(); ++i) world.ledger[i].spilled -= balances[i].surplus();
  record_chunks(world, How::reset, {chunk});
}

Result<> reset_chunk(World& world, ChunkPos chunk, size_t max_loaded) {
  if (!is_damaged(world, chunk)) {
    return invalid(fmt::format("chunk {} is not damaged", to_string(chunk)));
  }
  if (const Error& damage = *world.unloaded.at(chunk).damage; damage.code != ErrorCode::malformed) {
    return fail(damage.code, damage_report(chunk, damage.message + "; it may yet be whole"));
  }
  discard_chunk(world, chunk);
  return stays(world, chunk) ? load_chunks(world, {&chunk, 1}, max_loaded) : Result<>();
}

Result<> set_options(World& world, const WorldOptions& options, size_t max_loaded) {
  if (options.keep_loaded && !world.options.keep_loaded) {
    std::vector<ChunkPos> whole = unloaded_chunks(world);
    std::erase_if(whole, [&](ChunkPos chunk) { return is_damaged(world, chunk); });
    TRY(load_chunks(world, whole, max_loaded));
  }
  if (world.options.keep_loaded && !options.keep_loaded) world.released = loaded_chunks(world);
  world.options = options;
  world.record(options);
  return {};
}

}  // namespace busbar
