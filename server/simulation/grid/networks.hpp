#pragma once

// Pools, and how they follow the topology's merges and splits.

#include <cassert>
#include <span>
#include <vector>

#include "server/simulation/state/world.hpp"

namespace busbar {

topology::Listeners network_listeners(World& world);

const PortType& conduit_of(const World& world, NetworkId id);
Wide pool_capacity(const World& world, NetworkId id);

// Lists it for viewers and in its history.
void note_network(World& world, NetworkId id);

// The caller books the change in the ledger.
void add_to_pool(World& world, NetworkId id, Wide change);

// Hands out a pool by size. Each part is within a thousandth of its exact share, so is each run of
// parts, and all of them add up to the pool.
class Division {
 public:
  Division(Wide pool, uint64_t size) : pool_(pool), size_(size) {}
  Division(const World& world, NetworkId id)
      : Division(world.networks[id].pool.at(world.tick), world.topology.size(id)) {}

  Wide take(uint64_t blocks) {
    const Wide before = pool_ * taken_ / size_;
    taken_ += blocks;
    assert(taken_ <= size_);
    return pool_ * taken_ / size_ - before;
  }

 private:
  Wide pool_;
  uint64_t size_;
  uint64_t taken_ = 0;
};

// After a split, gives the rest of the old pool to the networks at `cut_ends`, in that order.
void share_out(World& world, Division division, std::span<const Position> cut_ends);

// The parts of the pools that these loaded chunks would leave with, in order of position by chunk.
std::vector<Holding> pool_parts(const World& world, std::span<const ChunkPos> chunks);

}  // namespace busbar
