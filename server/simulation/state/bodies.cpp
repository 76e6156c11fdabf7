#include "server/simulation/state/bodies.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace busbar {

Extent footprint(const BlockType& type, Face facing) {
  const auto [x, y, z] = type.size;
  if (facing == Face::east || facing == Face::west) return {z, y, x};
  if (facing == Face::up || facing == Face::down) return {x, z, y};
  return type.size;
}

Box body_at(const World& world, Position position) {
  const auto chunk = world.chunks.find(chunk_of(position));
  return chunk != world.chunks.end() ? body_in(chunk->second.bodies, position)
                                     : Box{position, position};
}

std::vector<Position> parts_of(Box body) {
  std::vector<Position> parts;
  for (const ChunkPos chunk : chunks_of(body)) parts.push_back(overlap(body, box_of(chunk)).low);
  return parts;
}

std::vector<Box> distinct_bodies(ChunkPos chunk, const Bodies& bodies) {
  std::vector<Box> boxes;
  for (const auto& [position, body] : bodies) {
    if (position == overlap(body, box_of(chunk)).low) boxes.push_back(body);
  }
  std::ranges::sort(boxes);
  return boxes;
}

void add_body(ChunkPos chunk, Bodies& bodies, Box body) {
  for_each_position(overlap(body, box_of(chunk)), [&](Position block) { bodies[block] = body; });
}

bool is_whole(const World& world, Box body) {
  if (chunk_of(body.low) == chunk_of(body.high)) return true;
  // Chunks from snapshots of two ages may each have a part of another machine in the same box.
  const TypeId type = block_at(world, body.low).type;
  return std::ranges::all_of(parts_of(body), [&](Position part) {
    return body_at(world, part) == body && block_at(world, part).type == type;
  });
}

std::optional<MachineId> find_machine(const World& world, Position position) {
  auto chunk = world.chunks.find(chunk_of(position));
  if (chunk == world.chunks.end()) return std::nullopt;
  const Box body = body_in(chunk->second.bodies, position);
  if (chunk_of(body.low) != chunk->first) chunk = world.chunks.find(chunk_of(body.low));
  if (chunk == world.chunks.end()) return std::nullopt;
  const auto machine = chunk->second.machines.find(body.low);
  if (machine == chunk->second.machines.end() || body_of(world.machines[machine->second]) != body) {
    return std::nullopt;
  }
  return machine->second;
}

Result<> check_whole(const World& world, Position position) {
  TRY(check_loaded(world, position));
  if (is_whole(world, body_at(world, position))) return {};
  return fail(ErrorCode::not_loaded,
              fmt::format("a part of the {} at {} is not loaded",
                          world.type(block_at(world, position).type).name, to_string(position)),
              position);
}

}  // namespace busbar
