// The history of what the storage machines on a network hold.

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "server/simulation/grid/contacts.hpp"
#include "server/simulation/state/figures.hpp"
#include "tests/simulation/kit/random_edits.hpp"
#include "tests/simulation/kit/sandbox.hpp"
#include "tests/simulation/kit/twins.hpp"

namespace busbar {
namespace {

using testing::ElementsAre;

std::vector<std::string> stored_by_second(const Simulation& world, Position conduit) {
  std::vector<std::string> amounts;
  for (const Sample& sample : world.samples(world.network_at(conduit).value(), history_steps[0]))
    amounts.push_back(format_amount(sample.stored));
  return amounts;
}

// The level and the capacity by network, read from each machine.
std::map<NetworkId, std::pair<Wide, Wide>> count_stores(const Inspected& world) {
  std::map<NetworkId, std::pair<Wide, Wide>> sums;
  WorkingBlocks read(world);
  for (MachineId id = 0; id < world->machines.slots(); ++id) {
    const BlockType& type = world->type(world->machines[id].type);
    if (type.kind != Kind::storage) continue;
    const MachineStatus machine = world.machine(world->machines[id].position);
    std::set<NetworkId> counted;
    for_each_neighbour(world, read, machine.body, [&](const Neighbour& other) {
      const Result<NetworkId> network = world.network_at(other.position);
      if (!network || !counted.insert(*network).second) return;
      const MachineStatus::Port& port =
          machine.ports[*find_port(type, Use::stores, world->type(other.type).ports[0].resource)];
      sums[*network].first += port.level.at(world.tick());
      sums[*network].second += port.capacity;
    });
  }
  return sums;
}

TEST(Stores, RiseUntilTheyAreFullAndGoWithTheirMachines) {
  Inspected world(small_pack());
  put_row(world, {"source", "cable", "cell"});
  step(world, 80);
  put(world, Position{2, 0, 0}, "stone");
  step(world, 20);
  EXPECT_THAT(stored_by_second(world, {1, 0, 0}),
              ElementsAre("120.000", "240.000", "300.000", "0.000", "0.000"));
}

TEST(Stores, HaveNoSamplesFromBeforeARestart) {
  SavedWorld saved(*small_pack());
  put_row(*saved, {"source", "cable", "cell"});
  step(*saved, 30);
  saved.commit();
  saved.save();
  saved.recover();
  step(*saved, 50);
  EXPECT_THAT(stored_by_second(*saved, {1, 0, 0}), ElementsAre("300.000", "300.000"));
  EXPECT_EQ((*saved).network((*saved).network_at({1, 0, 0}).value()).formed_at, 30);
}

TEST(Stores, AreTheSumOfTheirMachinesInRandomGrids) {
  constexpr Box arena{{-9, 0, -4}, {8, 1, 4}};
  size_t holding = 0;
  for (uint64_t seed = 0; seed < 9; ++seed) {
    RandomEdits random(seed, arena);
    Inspected world(std::array{small_pack, large_pack, extreme_pack}[seed % 3]());
    for (const RandomEdit& edit : seed < 6 ? random.grid(world) : random.base(world))
      edit.apply(world);
    for (int round = 0; round < 80; ++round) {
      (seed < 6 ? random.on_grid(world) : random.on_base(world)).apply(world);
      step(world, 1 + random.below(15));
      auto expected = count_stores(world);
      for (const NetworkId id : world.networks()) {
        const auto [level, capacity] = world.network(id).stores;
        ASSERT_TRUE(std::pair(level.at(world.tick()), capacity) == expected[id])
            << "seed " << seed << ", round " << round;
        holding += expected[id].first > 0;
      }
    }
  }
  EXPECT_GT(holding, 200);
}

}  // namespace
}  // namespace busbar
