#include "tests/simulation/kit/twins.hpp"

#include <fmt/core.h>

#include "server/simulation/chunks/digest.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/simulation.hpp"
#include "server/simulation/state/bodies.hpp"
#include "server/simulation/state/capture.hpp"
#include "server/simulation/state/figures.hpp"
#include "tests/simulation/kit/sandbox.hpp"

namespace busbar {
namespace {

// What the hash leaves out: the last tick's flows, and the ledger.
std::vector<std::string> gauges(const Inspected& world, Box arena) {
  std::vector<std::string> lines;
  for (const Position position : positions_in(arena)) {
    if (const std::optional<NetworkId> id = world->topology.network_at(position)) {
      const auto [supply, demand, flow] = world->networks[*id].activity;
      lines.push_back(fmt::format("{}: supply {} demand {} flow {} unmet {}", to_string(position),
                                  supply, demand, flow, world->networks[*id].unmet));
    } else if (const std::optional<MachineId> found = find_machine(world, position)) {
      const Machine machine = with_figures(world, *found);
      for (const Port& port : machine.ports) {
        lines.push_back(fmt::format("{}: flow {} efficiency {}", to_string(position), port.flow,
                                    machine.efficiency));
      }
    }
  }
  for (const Balance& b : audit(world)) {
    lines.push_back(fmt::format("ledger: {} {} {} {} {}", b.produced, b.inserted, b.consumed,
                                b.extracted, b.spilled));
  }
  return lines;
}

}  // namespace

SavedWorld::SavedWorld(const Content& pack, Reading reading)
    : files_(storage::create_world_files({}, pack).value()), reading_(reading) {
  recover();
}

void SavedWorld::commit() {
  files_.journal.append(std::vector<storage::JournalEntry>{{world_->take_batch()}}).value();
}

void SavedWorld::save() {
  storage::save_now(files_, *world_).value();
  fetch_unloaded();
}

void SavedWorld::save_slowly(const std::function<void()>& meanwhile) {
  world_->begin_save(Pools::whole);
  do {
    meanwhile();
  } while (!world_->continue_save(4));
  const WorldImage image = complete_image(world_->end_save());
  files_.save.write(image).value();
  world_->confirm_saved(image.epoch);
  fetch_unloaded();
}

void SavedWorld::recover() {
  storage::Recovered recovered = storage::recover(files_).value();
  EXPECT_EQ(recovered.warnings, std::vector<std::string>());
  world_.emplace(*std::move(recovered.world));
  fetch_unloaded();
}

Result<Outcome> SavedWorld::apply(Editor editor, const Edit& edit) {
  // A chunk that has been read may tell of others that the edit needs.
  while (fetch(world_->chunks_to_read(world_->chunks_for(editor, edit)))) continue;
  return world_->apply(editor, edit);
}

void SavedWorld::fetch_unloaded() {
  if (reading_ == Reading::ahead) fetch(unloaded_chunks(*world_));
}

bool SavedWorld::fetch(std::vector<ChunkPos> chunks) {
  std::erase_if(chunks, [&](ChunkPos chunk) { return is_in_memory(*world_, chunk); });
  for (const ChunkPos chunk : chunks)
    deliver(*world_, chunk, files_.save.read_chunk(world_->content(), chunk));
  return !chunks.empty();
}

testing::AssertionResult are_twins(const Inspected& a, const Inspected& b, Box arena) {
  const std::vector<std::string> ours = gauges(a, arena);
  const std::vector<std::string> theirs = gauges(b, arena);
  const auto [our, their] = std::ranges::mismatch(ours, theirs);
  if (our != ours.end()) return testing::AssertionFailure() << *our << " against " << *their;
  if (hash(a) != hash(b)) return testing::AssertionFailure() << "their hashes differ";
  return testing::AssertionSuccess();
}

}  // namespace busbar
