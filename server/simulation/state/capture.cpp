#include "server/simulation/state/capture.hpp"

#include <cassert>

namespace busbar {
namespace {

constexpr size_t machines_a_chunk = 32;  // They take about as long.

}  // namespace

void begin_capture(World& world, Capture capture) {
  Saving& saving = world.saving;
  assert(!saving.capture);
  std::vector<ChunkPos>& loaded = saving.capture.emplace(std::move(capture)).image.header.loaded;
  loaded.reserve(world.chunks.size());
  for (const auto& [position, chunk] : world.chunks) loaded.push_back(position);
  saving.chunks_left = loaded.size();
  saving.machines_left = world.machines.slots();
  saving.mark = !saving.mark;
}

bool capture_some(World& world, size_t machines) {
  Saving& saving = world.saving;
  for (size_t n = std::min(saving.chunks_left, machines / machines_a_chunk + 1); n > 0; --n) {
    const auto chunk = world.chunks.find(saving.capture->image.header.loaded[--saving.chunks_left]);
    if (chunk != world.chunks.end()) before_change(world, chunk->first, chunk->second);
  }
  for (size_t n = std::min<size_t>(saving.machines_left, machines); n > 0; --n) {
    Machine& machine = world.machines[--saving.machines_left];
    if (machine.type != air) before_change(world, machine);
  }
  return saving.chunks_left == 0 && saving.machines_left == 0;
}

Capture end_capture(World& world) {
  capture_some(world, SIZE_MAX);
  world.saving.cohorts = {};
  return *std::exchange(world.saving.capture, std::nullopt);
}

// A level that has not changed since the moment still tells what it was then.
void take_machine(World& world, Machine& original) {
  assert(world.saving.capture);
  Capture& capture = *world.saving.capture;
  original.capture_mark = world.saving.mark;
  Machine machine = original;
  if (machine.standing == Standing::member) {
    const auto earlier = world.saving.cohorts.find(machine.slot);
    const Cohort& cohort = earlier != world.saving.cohorts.end()
                               ? earlier->second
                               : world.islands.cohorts[machine.slot];
    Level& level = machine.ports[0].level;
    level = {level.amount + cohort.progress(machine.position).at(capture.image.header.tick)};
  }
  const BlockType& type = world.type(machine.type);
  capture.machines.push_back(image_of(type, machine, capture.image.header.tick));
  for_each_holding(type, machine, capture.image.header.tick,
                   [&](const Holding& holding) { capture.holdings.push_back(holding); });
}

void take_chunk(World& world, ChunkPos position, Chunk& chunk) {
  chunk.capture_mark = world.saving.mark;
  if (chunk.ever_filled) world.saving.capture->chunks.push_back(frame_of(position, chunk));
}

}  // namespace busbar
