#pragma once

#include "server/simulation/state/world.hpp"

namespace busbar {

// What these loaded chunks would leave with, were they to unload together. Those that never held
// anything are left out.
std::vector<ChunkImage> images_of(const World& world, std::span<const ChunkPos> chunks);

// Sorts its machines and holdings, so that the same chunk always gives the same image.
void put_in_order(ChunkImage& image);

}  // namespace busbar
