// The simulation's answers to questions.

#include "server/simulation/chunks/digest.hpp"
#include "server/simulation/edits/blueprints.hpp"
#include "server/simulation/grid/machines.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/grid/properties.hpp"
#include "server/simulation/simulation.hpp"
#include "server/simulation/state/bodies.hpp"
#include "server/simulation/state/figures.hpp"
#include "server/simulation/state/link_ends.hpp"
#include "server/simulation/state/memory.hpp"
#include "server/simulation/state/survey.hpp"
#include "server/simulation/triggers/triggers.hpp"

namespace busbar {

Tick Simulation::tick() const { return world_->tick; }
uint64_t Simulation::last_batch() const { return world_->last_batch; }
const Content& Simulation::content() const { return *world_->content; }
const WorldOptions& Simulation::options() const { return world_->options; }
const Blueprints& Simulation::blueprints() const { return world_->blueprints; }
const Changes& Simulation::changes() const { return world_->changes; }
std::vector<Balance> Simulation::audit() const { return busbar::audit(*world_); }
uint64_t Simulation::hash() const { return busbar::hash(*world_); }

Counts Simulation::counts() const {
  const World& world = *world_;
  return {world.chunks.size(),        world.pins.size(),          world.network_count,
          world.islands.awake.size(), world.history.placements(), world.batch.effects.size(),
          estimated_bytes(world)};
}

const Section* Simulation::section(Position position) const {
  return find_section(*world_, position);
}

Result<Block> Simulation::block(Position position) const {
  TRY(check_inside_world(position));
  TRY(check_in_memory(*world_, std::array{chunk_of(position)}));
  return peek(*world_, position);
}

bool Simulation::was_ever_placed(TypeId type) const { return world_->ever_placed[type]; }

Result<Value> Simulation::property(Position position, std::string_view name) const {
  return TRY(gauge(*world_, position, name))(tick());
}

Result<Properties> Simulation::properties(Position position) const {
  return inspect(*world_, position);
}

std::vector<Position> Simulation::machines_in(ChunkPos chunk) const {
  const Chunk& loaded = world_->chunks.at(chunk);
  std::vector<Position> places;
  places.reserve(loaded.machines.size());
  for (const auto& [position, id] : loaded.machines) places.push_back(position);
  for (const Box body : distinct_bodies(chunk, loaded.bodies)) {
    const Position part = overlap(body, box_of(chunk)).low;
    if (part != body.low && is_machine(world_->type(block_at(*world_, part).type).kind))
      places.push_back(part);
  }
  return places;
}

std::vector<Position> Simulation::changed_machines(
    const std::function<bool(ChunkPos)>& in_chunk) const {
  const World& world = *world_;
  std::vector<Position> places;
  const auto add_parts = [&](Box body) {
    for (const Position part : parts_of(body)) {
      if (in_chunk(chunk_of(part)) && body_at(world, part) == body &&
          is_machine(world.type(block_at(world, part).type).kind))
        places.push_back(part);
    }
  };
  std::ranges::for_each(world.changes.bodies, add_parts);
  for (const MachineId id : world.changes.machines) {
    const Machine& machine = world.machines[id];
    if (machine.extent != Extent()) {
      add_parts(body_of(machine));
    } else if (machine.type != air && in_chunk(chunk_of(machine.position))) {
      places.push_back(machine.position);
    }
  }

  // Where a large cohort has changed, the chunks that are asked for hold fewer machines than it.
  const auto is_listed = [&](const Cohort& cohort) {
    return cohort.noted_in == world.changes.serial;
  };
  const auto is_vast = [&](const Cohort& cohort) {
    return !cohort.key.large && cohort.size() > 1024 + 4 * world.chunks.size() &&
           cohort.first_changed == before_all && cohort.end_of_changed == after_all;
  };
  bool any_vast = false;
  for (const CohortId id : world.changes.cohorts) {
    const Cohort& cohort = world.islands.cohorts[id];
    any_vast |= is_vast(cohort);
    if (!is_listed(cohort) || is_vast(cohort)) continue;
    cohort.for_each(
        [&](Position position, MachineId machine) {
          if (cohort.key.large) return add_parts(body_of(world.machines[machine]));
          if (in_chunk(chunk_of(position))) places.push_back(position);
        },
        cohort.first_changed, cohort.end_of_changed);
  }
  if (!any_vast) return places;
  for (const auto& [chunk, loaded] : world.chunks) {
    if (!in_chunk(chunk)) continue;
    for (const auto& [position, id] : loaded.machines) {
      if (world.machines[id].standing != Standing::member) continue;
      const Cohort& cohort = world.islands.cohorts[world.machines[id].slot];
      if (is_listed(cohort) && is_vast(cohort)) places.push_back(position);
    }
  }
  return places;
}

MachineStatus Simulation::machine(Position position) const {
  const std::optional<MachineId> id = find_machine(*world_, position);
  if (!id) return {body_at(*world_, position), block_at(*world_, position).type};
  const Machine machine = with_figures(*world_, *id);
  MachineStatus status{
      body_of(machine), machine.type, {}, settings_of(machine, tick()), machine.efficiency};
  for (size_t i = 0; const Port& port : machine.ports)
    status.ports.push_back({port.flow, port.level, capacity_of(*world_, machine, i++)});
  if (const OptionalAmount budget = status.settings.budget) {
    const Level& total = machine.ports[0].level;
    status.budget = {*budget + total.at(tick()) - total.amount, -total.rate, total.since};
  }
  return status;
}

FarEnds Simulation::links_at(Position position) const { return far_ends_of(*world_, position); }

LongLinks Simulation::links_in(ChunkPos chunk) const {
  return list_ends(world_->chunks.at(chunk).links);
}

Result<NetworkId> Simulation::network_at(Position position) const {
  if (const std::optional<NetworkId> id = world_->topology.network_at(position)) return *id;
  TRY(check_loaded(*world_, position));
  return fail(ErrorCode::invalid,
              world_->type(block_at(*world_, position).type).name + " is not a conduit", position);
}

std::vector<NetworkId> Simulation::networks() const {
  std::vector<NetworkId> ids;
  for (NetworkId id = 0; id < world_->networks.size(); ++id) {
    if (serial_of(id) != 0) ids.push_back(id);
  }
  return ids;
}

NetworkSerial Simulation::serial_of(NetworkId id) const { return world_->networks[id].serial; }

NetworkStatus Simulation::network(NetworkId id) const {
  const Network& network = world_->networks[id];
  return {network.serial,
          network.type,
          world_->topology.size(id),
          world_->topology.root(id),
          network.pool,
          pool_capacity(*world_, id),
          network.activity,
          network.unmet,
          network.history.stores(),
          network.history.formed_at()};
}

std::vector<Sample> Simulation::samples(NetworkId id, Tick step) const {
  return world_->networks[id].history.samples(tick(), step, world_->restored_at);
}

std::vector<Piece> Simulation::pieces(Position section) const {
  return world_->topology.pieces(section);
}

Label Simulation::label(uint32_t index, Anchor anchor) const {
  const NetworkId network = world_->topology.network_at(anchor);
  return {index, network, serial_of(network), anchor};
}

std::vector<BlockChange> Simulation::changes_at(Position position) const {
  constexpr size_t max_block_changes = 50;
  const auto far_ends_in = [&](const LongLinks& links) {
    std::vector<Position> ends;
    for (const auto& [a, b] : links) {
      if (a == position || b == position) ends.push_back(a == position ? b : a);
    }
    return ends;
  };
  std::vector<BlockChange> changes;
  TypeId type = peek(*world_, position).type;  // As it was after the entry that is being read.
  world_->history.look_back([&](const HistoryEntry& entry) {
    if (!meet(grown(entry.bounds, entry.details ? max_reach : 0), {position, position}))
      return true;
    const BlockSpec* before = spec_at(entry.before, position);
    const BlockSpec* after = spec_at(entry.after, position);
    BlockChange change{&entry, type, type, far_ends_in(details_of(entry).linked),
                       far_ends_in(details_of(entry).unlinked)};
    if (before != nullptr || after != nullptr) {
      change.before = type = before != nullptr ? before->block.type : air;
      change.after = after != nullptr ? after->block.type : air;
      if (change.before == change.after) change.settings = changed_settings(*before, *after);
    } else if (change.linked.empty() && change.unlinked.empty()) {
      return true;
    }
    changes.push_back(std::move(change));
    return changes.size() < max_block_changes;
  });
  return changes;
}

Result<std::shared_ptr<const Blueprint>> Simulation::blueprint(const Editor& editor,
                                                               std::string_view name) const {
  return find_blueprint(*world_, editor, name);
}

std::vector<TriggerStatus> Simulation::triggers(const std::optional<std::string>& owner,
                                                const std::optional<std::string>& name) const {
  const auto& all = world_->triggers.by_name;
  auto wanted = owner ? owned_by(all, *owner) : std::ranges::subrange(all.begin(), all.end());
  if (owner && name) wanted = {all.lower_bound({*owner, *name}), all.upper_bound({*owner, *name})};
  std::vector<TriggerStatus> listed;
  for (const auto& [key, id] : wanted) {
    if (!name || key.name == *name) listed.push_back(status_of(*world_, id));
  }
  return listed;
}

const std::deque<FiredCommand>& Simulation::fired_commands() const {
  return world_->triggers.commands;
}

const std::set<std::string>& Simulation::paused_owners() const {
  return world_->triggers.paused_owners;
}

bool Simulation::has_builders_triggers(const std::string& owner) const {
  const Triggers& triggers = world_->triggers;
  return std::ranges::any_of(owned_by(triggers.by_name, owner), [&](const auto& named) {
    return !triggers.all[named.second].image.authority.trusted;
  });
}

ChunkStatus Simulation::chunk(ChunkPos position) const {
  const bool pinned = world_->pins.contains(position);
  if (const auto loaded = world_->chunks.find(position); loaded != world_->chunks.end()) {
    return {true, pinned, false, false, loaded->second.sections, loaded->second.machines.size()};
  }
  return {false, pinned, !is_in_memory(*world_, position), is_damaged(*world_, position)};
}

std::vector<ChunkPos> Simulation::loaded_chunks() const { return busbar::loaded_chunks(*world_); }
std::vector<ChunkPos> Simulation::unloaded_chunks() const {
  return busbar::unloaded_chunks(*world_);
}

}  // namespace busbar
