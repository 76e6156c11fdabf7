#include "server/simulation/chunks/images.hpp"

#include "server/simulation/grid/machines.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/state/figures.hpp"

namespace busbar {

void put_in_order(ChunkImage& image) {
  std::ranges::sort(image.machines, {}, &MachineImage::position);
  std::ranges::sort(image.holdings, {}, [](const Holding& holding) {
    return std::tie(holding.position, holding.use, holding.resource);
  });
}

std::vector<ChunkImage> images_of(const World& world, std::span<const ChunkPos> chunks) {
  const std::vector<Holding> parts = pool_parts(world, chunks);
  auto part = parts.begin();
  std::vector<ChunkImage> images;
  for (const ChunkPos position : chunks) {
    const Chunk& chunk = world.chunks.at(position);
    if (!chunk.ever_filled) continue;
    ChunkImage& image = images.emplace_back(frame_of(position, chunk));
    for (; part != parts.end() && chunk_of(part->position) == position; ++part) {
      image.holdings.push_back(*part);
    }
    for (const auto& [where, id] : chunk.machines) {
      const Machine machine = with_figures(world, id);
      image.machines.push_back(image_of(world.type(machine.type), machine, world.tick));
      append_holdings(world, id, image.holdings);
    }
    put_in_order(image);
  }
  return images;
}

}  // namespace busbar
