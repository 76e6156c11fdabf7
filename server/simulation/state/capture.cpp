#include "server/simulation/state/capture.hpp"

#include <cassert>

#include "server/simulation/grid/machines.hpp"

namespace busbar {
namespace {

constexpr size_t machines_a_chunk = 32;  // They take about as long.

}  // namespace

void begin_capture(World& world) {
  assert(!world.capture);
  Capture& capture =
      world.capture.emplace(Capture{.tick = world.tick, .machines_left = world.machines.slots()});
  world.capture_mark = !world.capture_mark;
  capture.loaded.reserve(world.chunks.size());
  for (const auto& [position, chunk] : world.chunks) capture.loaded.push_back(position);
  capture.chunks_left = capture.loaded.size();
}

bool capture_some(World& world, size_t machines) {
  Capture& capture = *world.capture;
  for (size_t n = std::min(capture.chunks_left, machines / machines_a_chunk + 1); n > 0; --n) {
    const auto chunk = world.chunks.find(capture.loaded[--capture.chunks_left]);
    if (chunk != world.chunks.end()) before_change(world, chunk->first, chunk->second);
  }
  for (size_t n = std::min<size_t>(capture.machines_left, machines); n > 0; --n) {
    Machine& machine = world.machines[--capture.machines_left];
    if (machine.type != air) before_change(world, machine);
  }
  return capture.chunks_left == 0 && capture.machines_left == 0;
}

Capture end_capture(World& world) {
  capture_some(world, SIZE_MAX);
  return *std::exchange(world.capture, std::nullopt);
}

// A level that has not changed since the moment still tells what it was then.
void take_machine(World& world, Machine& machine) {
  Capture& capture = *world.capture;
  machine.capture_mark = world.capture_mark;
  const BlockType& type = world.type(machine.type);
  capture.machines.push_back(image_of(type, machine, capture.tick));
  for_each_holding(type, machine, capture.tick,
                   [&](const Holding& holding) { capture.holdings.push_back(holding); });
}

void take_chunk(World& world, ChunkPos position, Chunk& chunk) {
  chunk.capture_mark = world.capture_mark;
  if (chunk.ever_filled) world.capture->chunks.push_back(frame_of(position, chunk));
}

}  // namespace busbar
