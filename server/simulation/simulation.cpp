#include "server/simulation/simulation.hpp"

#include <algorithm>

#include "server/simulation/chunks/images.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/grid/cohorts.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/state/schedule.hpp"
#include "server/simulation/state/survey.hpp"
#include "server/simulation/tick/attribution.hpp"
#include "server/simulation/tick/tick.hpp"
#include "server/simulation/triggers/condition.hpp"
#include "server/simulation/triggers/triggers.hpp"

namespace busbar {

Simulation::Simulation(std::shared_ptr<const Content> content, UnloadedChunks saved)
    : world_(std::make_unique<World>(std::move(content), network_listeners)) {
  world_->unloaded = std::move(saved);
}

Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::extend_content(std::shared_ptr<const Content> content) {
  World& world = *world_;
  assert(content->types.size() >= world.scales.size() &&
         content->resources.size() >= world.ledger.size());
  world.scales.resize(content->types.size(), unit);
  world.last_scales.resize(content->types.size(), unit);
  world.ever_placed.resize(content->types.size());
  world.ledger.resize(content->resources.size());
  world.content = std::move(content);
}

void Simulation::stop_recording() { world_->is_recording = false; }

// Whoever moves the clock on comes through here: the server, `tick step` and a replay.
bool Simulation::advance(Tick last, Profile* profile) {
  World& world = *world_;
  if (world.tick >= std::min(last, max_tick)) return false;
  if (!world.is_recording) keep_only_changed_machines(world);
  end_tick(world, profile);
  if (test_triggers(world, profile)) return true;
  const auto& alarms = world.triggers.alarms;
  skip_idle_ticks(world, alarms.empty() ? last : std::min(last, alarms.begin()->first));
  return test_triggers(world);
}

bool Simulation::is_at_rest() const {
  const World& world = *world_;
  const Triggers& triggers = world.triggers;
  // A trigger whose values never change is still tested once in each horizon.
  const bool is_trigger_due =
      !triggers.alarms.empty() && triggers.alarms.begin()->first < world.tick + horizon / 2;
  const auto moves = [](const LedgerEntry& entry) {
    return entry.produced.rate != 0 || entry.consumed.rate != 0;
  };
  return next_due(world) == never && world.passed.empty() && !is_trigger_due &&
         triggers.notified.empty() && triggers.commands.empty() && triggers.paused_owners.empty() &&
         std::ranges::none_of(world.ledger, moves);
}

void Simulation::follow_rules(uint32_t version) {
  World& world = *world_;
  if (std::exchange(world.rules, version) == version) return;
  for (MachineId id = 0; id < world.machines.slots(); ++id) {
    if (world.type(world.machines[id].type).kind == Kind::converter) make_pending(world, id);
  }
}

void Simulation::attribute_to(const std::string& player) { attribute(*world_, player); }

void Simulation::clear_changes() { world_->changes.clear(); }
void Simulation::want_events(bool wanted) { world_->events.wanted = wanted; }
void Simulation::raise(Event event) {
  world_->raise([&] { return std::move(event); });
}
Events Simulation::take_events() { return std::exchange(world_->events, {world_->events.wanted}); }

std::vector<ChunkPos> Simulation::chunks_to_read(std::vector<ChunkPos> chunks) const {
  chunks = with_body_chunks(*world_, std::move(chunks));
  std::erase_if(chunks, [&](ChunkPos chunk) { return is_in_memory(*world_, chunk); });
  return chunks;
}

void Simulation::deliver(ChunkPos chunk, Result<ChunkImage> image) {
  busbar::deliver(*world_, chunk, std::move(image));
}

std::shared_ptr<const ChunkImage> Simulation::chunk_image(ChunkPos chunk) const {
  if (const auto unloaded = world_->unloaded.find(chunk); unloaded != world_->unloaded.end())
    return unloaded->second.image;
  std::vector<ChunkImage> images;
  if (world_->chunks.contains(chunk)) images = images_of(*world_, {&chunk, 1});
  return std::make_shared<const ChunkImage>(images.empty() ? ChunkImage{chunk}
                                                           : std::move(images[0]));
}

const ChunkSummary& Simulation::chunk_summary(ChunkPos chunk) const {
  return world_->unloaded.at(chunk).summary;
}

void Simulation::drop_chunk_image(ChunkPos chunk) {
  const auto unloaded = world_->unloaded.find(chunk);
  if (unloaded == world_->unloaded.end()) return;
  unloaded->second = {std::move(unloaded->second.summary)};
  if (unloaded->second.summary.digest == 0) world_->unloaded.erase(unloaded);
}

void Simulation::replace_chunk(ChunkImage image) {
  busbar::replace_chunk(*world_, std::move(image));
}

void Simulation::unload_unused(std::span<const ChunkPos> released,
                               const std::function<bool(ChunkPos)>& is_held) {
  std::ranges::copy(released, std::back_inserter(world_->released));
  unload_released(*world_, is_held);
}

void Simulation::trim_history(int64_t before_unix_seconds, size_t max_placements) {
  world_->history.trim(before_unix_seconds, max_placements);
}

}  // namespace busbar
