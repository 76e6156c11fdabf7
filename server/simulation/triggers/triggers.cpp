#include "server/simulation/triggers/triggers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "server/simulation/grid/cohorts.hpp"
#include "server/simulation/state/bodies.hpp"
#include "server/simulation/triggers/condition.hpp"
#include "server/simulation/triggers/rule.hpp"

namespace busbar {
namespace {

void unschedule(Triggers& triggers, TriggerId id) {
  Trigger& trigger = triggers.all[id];
  for (const Watched& watched : trigger.watched) triggers.watchers.erase({watched, id});
  trigger.watched.clear();
  triggers.alarms.erase({trigger.due_at, id});
}

void watch_block(World& world, Position position, std::vector<Watched>& watched) {
  watched.push_back(Watched::brick(position));
  watched.push_back(Watched::chunk(chunk_of(position)));
  if (const std::optional<NetworkId> network = world.topology.network_at(position)) {
    world.networks[*network].watched = true;
    watched.push_back(Watched::network(*network));
  } else if (const std::optional<MachineId> machine = find_machine(world, position)) {
    Machine& watched_machine = world.machines[*machine];
    if (watched_machine.standing == Standing::member) make_pending(world, *machine);
    watched_machine.watched = true;
    watched_machine.ever_watched = true;
    watched.push_back(Watched::machine(*machine));
  } else {
    watched.push_back(Watched::chunk(chunk_of(body_at(world, position).low)));
  }
}

void schedule(World& world, TriggerId id, Tick due_at) {
  Triggers& triggers = world.triggers;
  unschedule(triggers, id);
  Trigger& trigger = triggers.all[id];
  for (const Comparison* comparison : comparisons_of(trigger.rule)) {
    watch_block(world, comparison->position, trigger.watched);
  }
  for (const Watched& watched : trigger.watched) triggers.watchers.insert({watched, id});
  trigger.due_at = due_at;
  if (due_at != never) triggers.alarms.insert({due_at, id});
}

bool is_paused(const Triggers& triggers, const TriggerImage& image) {
  return !image.authority.trusted && triggers.paused_owners.contains(image.key.owner);
}

// Moves the trigger on by one test, and gives the tick of its next.
Tick test(const World& world, Trigger& trigger) {
  TriggerImage& state = trigger.image;
  if (std::exchange(trigger.counting, false)) state.held += world.tick - 1 - trigger.tested_at;
  // What changes tick after tick is not worth foreseeing.
  const bool keeps_changing =
      std::exchange(trigger.notified, false) && trigger.tested_at == world.tick - 1;
  trigger.tested_at = world.tick;
  const Result<Evaluation> when = evaluate(world, trigger.rule.when, keeps_changing ? 1 : horizon);
  const Result<Evaluation> until =
      evaluate(world, trigger.rule.until, keeps_changing ? 1 : horizon);
  if (!when || !until) return never;

  if (!state.armed) {
    const bool plain = trigger.rule.until.steps.empty();
    state.armed = plain ? !when->holds : until->holds;
    return state.armed ? world.tick + 1 : (plain ? when : until)->lasts_until;
  }
  state.held = when->holds ? state.held + 1 : 0;
  if (state.held >= trigger.rule.hold) {
    state.armed = false;
    state.held = 0;
    ++state.fired;
    return world.tick + 1;
  }
  trigger.counting = when->holds;
  return std::min(when->lasts_until,
                  when->holds ? world.tick + trigger.rule.hold - state.held : never);
}

void fire(World& world, const Trigger& trigger) {
  const OwnedName& key = trigger.image.key;
  world.raise([&] {
    return Event{EventType::trigger_fired,
                 body_at(world, trigger.rule.when.comparisons[0].position),
                 {{"owner", key.owner}},
                 key.name,
                 key.owner};
  });
  if (trigger.rule.command.empty()) return;
  world.triggers.commands.push_back({key, trigger.image.authority, trigger.rule.command});
}

}  // namespace

Result<> add_trigger(World& world, const TriggerImage& image) {
  Triggers& triggers = world.triggers;
  if (triggers.by_name.contains(image.key)) {
    return invalid(
        fmt::format("there is a trigger {} already; remove it first", quote(image.key.name)));
  }
  Rule rule = TRY(parse_rule(image.text));
  const TriggerId id = triggers.all.allocate();
  triggers.all[id] = {image, std::move(rule)};
  triggers.by_name.emplace(image.key, id);
  world.kept_bytes += saved_bytes(image);
  if (!is_paused(triggers, image)) schedule(world, id, world.tick + 1);
  world.record(image);
  return {};
}

Result<> remove_trigger(World& world, const OwnedName& key) {
  const auto found = world.triggers.by_name.extract(key);
  if (!found)
    return fail(ErrorCode::not_found, fmt::format("there is no trigger {}", quote(key.name)));
  unschedule(world.triggers, found.mapped());
  std::erase(world.triggers.notified, found.mapped());
  world.kept_bytes -= saved_bytes(world.triggers.all[found.mapped()].image);
  world.triggers.all.release(found.mapped());
  world.record(TriggerRemoved{key});
  return {};
}

void pause_triggers(World& world, const TriggersPaused& change) {
  Triggers& triggers = world.triggers;
  if (change.paused ? !triggers.paused_owners.insert(change.owner).second
                    : triggers.paused_owners.erase(change.owner) == 0)
    return;
  for (const auto& [key, id] : owned_by(triggers.by_name, change.owner)) {
    Trigger& trigger = triggers.all[id];
    if (trigger.image.authority.trusted) continue;
    trigger.image = image_of(trigger, world.tick);
    trigger.counting = false;
    trigger.notified = false;
    change.paused ? unschedule(triggers, id) : schedule(world, id, world.tick + 1);
  }
  std::erase_if(triggers.notified, [&](TriggerId id) { return !triggers.all[id].notified; });
  world.record(change);
}

TriggerStatus status_of(const World& world, TriggerId id) {
  const Trigger& trigger = world.triggers.all[id];
  TriggerStatus status{image_of(trigger, world.tick), {}, trigger.watched.size()};
  for (const Condition* condition : {&trigger.rule.until, &trigger.rule.when}) {
    if (const auto read = evaluate(world, *condition, 1); !read)
      status.readable = std::unexpected(read.error());
  }
  return status;
}

bool test_triggers(World& world, Profile* profile) {
  Triggers& triggers = world.triggers;
  std::vector<TriggerId> due = std::exchange(triggers.notified, {});
  for (const auto& [tick, id] : triggers.alarms) {
    if (tick > world.tick) break;
    due.push_back(id);
  }
  // By name, so that commands run in an order that no restart changes.
  std::ranges::sort(due, {},
                    [&](TriggerId id) -> const auto& { return triggers.all[id].image.key; });
  due.erase(std::unique(due.begin(), due.end()), due.end());

  bool any_fired = false;
  for (const TriggerId id : due) {
    Trigger& trigger = triggers.all[id];
    const uint64_t fired_before = trigger.image.fired;
    schedule(world, id, test(world, trigger));
    if (profile != nullptr) profile->tested[trigger.image.key.owner] += trigger.watched.size();
    if (trigger.image.fired == fired_before) continue;
    fire(world, trigger);
    any_fired = true;
  }
  return any_fired;
}

}  // namespace busbar
