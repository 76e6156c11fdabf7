// Ranks the shortfalls that the solves have noted.

#include <algorithm>
#include <map>

#include "server/simulation/grid/contacts.hpp"
#include "server/simulation/simulation.hpp"
#include "server/simulation/state/figures.hpp"

namespace busbar {
namespace {

constexpr Box anywhere{{-max_horizontal, min_y, -max_horizontal},
                       {max_horizontal, max_y, max_horizontal}};

// Calls `visit(machine)` for the machines of a shortfall that lie in the area, by position, for as
// long as it gives true. It skips the runs of a cohort's members that lie outside.
void for_each_machine(const World& world, const Shortfall& shortfall, Box area, const auto& visit) {
  if (shortfall.cohort == no_cohort) {
    if (!encloses(area, {shortfall.position, shortfall.position})) return;
    if (const auto id = find_machine(world, shortfall.position)) visit(*id);
    return;
  }
  const Cohort& cohort = world.islands.cohorts[shortfall.cohort];
  for (Position from = area.low; const auto member = cohort.first_from(from);) {
    const auto [x, y, z] = world.machines[*member].position;
    if (x > area.high.x) return;
    if (y < area.low.y) {
      from = {x, area.low.y, area.low.z};
    } else if (y > area.high.y) {
      from = {x + 1, area.low.y, area.low.z};
    } else if (z < area.low.z) {
      from = {x, y, area.low.z};
    } else if (z > area.high.z) {
      from = {x, y + 1, area.low.z};
    } else if (visit(*member)) {
      from = {x, y, z + 1};
    } else {
      return;
    }
  }
}

// How much more the machine would move, if its own contacts carried it.
Wide held_back(const World& world, const Shortfall& shortfall, MachineId id) {
  const Machine machine = with_figures(world, id);
  const BlockType& type = world.type(machine.type);
  const bool giving = shortfall.kind == Shortfall::Kind::thin_outlet;
  const Use use = type.kind == Kind::storage ? Use::stores : giving ? Use::produces : Use::consumes;
  const std::optional<size_t> port = find_port(type, use, shortfall.resource);
  if (!port) return 0;
  const Amount pace =
      pace_of(type.ports[*port], machine.settings, world.scales[machine.type], giving);
  return std::min<Wide>(pace - std::abs(machine.ports[*port].flow), shortfall.amount);
}

class Ranking {
 public:
  Ranking(const World& world, Box area, size_t count) : world_(world), area_(area), count_(count) {}

  void add(const Shortfalls& shortfalls) {
    zones_.clear();
    for (const Shortfall& shortfall : shortfalls) {
      if (shortfall.kind == Shortfall::Kind::starved) add_starved(shortfall);
    }
    for (const auto& [zone, shortage] : zones_) {
      if (shortage.cost > 0) found_.worst.push_back(shortage);
    }
    for (const Shortfall& shortfall : shortfalls) {
      if (shortfall.kind != Shortfall::Kind::starved) add_contacts(shortfall);
    }
    found_.steps += shortfalls.size();
  }

  Hindrances finish() && {
    std::vector<Hindrance>& all = found_.worst;
    const auto kept = static_cast<ptrdiff_t>(std::min(count_, all.size()));
    std::ranges::partial_sort(all, all.begin() + kept, {}, [](const Hindrance& each) {
      return std::tuple(-each.cost, each.place, each.resource, each.cause);
    });
    all.resize(kept);
    for (Hindrance& each : all) {
      if (!each.machine) continue;
      const Machine& machine = world_.machines[machine_at(world_, *each.machine)];
      each.place = own_contact(world_, machine, each.resource, each.is_giving);
    }
    return std::move(found_);
  }

 private:
  // A shortage is shown at its first machine in the area.
  void add_starved(const Shortfall& starved) {
    for_each_machine(world_, starved, area_, [&](MachineId id) {
      const Position position = world_.machines[id].position;
      const Hindrance first{Cause::shortage, position, {}, starved.resource, starved.amount};
      Hindrance& shortage = zones_.try_emplace(starved.zone, first).first->second;
      shortage.place = std::min(shortage.place, position);
      return false;
    });
  }

  // A contact counts if it lies in the area, or starves a machine there.
  void add_contacts(const Shortfall& shortfall) {
    const bool is_intake = shortfall.kind == Shortfall::Kind::thin_intake;
    const Box area = !is_intake && zones_.contains(shortfall.zone) ? anywhere : area_;
    if (shortfall.kind == Shortfall::Kind::full_border) {
      if (encloses(area, {shortfall.position, shortfall.position})) {
        found_.worst.push_back(
            {Cause::contact_full, shortfall.position, {}, shortfall.resource, shortfall.amount});
      }
      return;
    }
    // Uniform members all cost the same, so none after the first `count_` can be among the worst.
    const bool is_uniform =
        shortfall.cohort != no_cohort && world_.islands.cohorts[shortfall.cohort].key.type != air;
    size_t seen = 0;
    for_each_machine(world_, shortfall, area, [&](MachineId id) {
      const Position position = world_.machines[id].position;
      if (const Wide cost = held_back(world_, shortfall, id); cost > 0) {
        found_.worst.push_back(
            {Cause::contact_full, position, position, shortfall.resource, cost, !is_intake});
      }
      return ++seen < count_ || !is_uniform;
    });
    found_.steps += seen;
  }

  const World& world_;
  Box area_;
  size_t count_;
  Hindrances found_;
  std::map<uint32_t, Hindrance> zones_;  // Those of one island that reach into the area.
};

}  // namespace

Hindrances Simulation::bottlenecks(std::optional<Box> area, size_t count) const {
  const Slab<Shortfalls>& all = world_->islands.shortfalls;
  Ranking ranking(*world_, area.value_or(anywhere), count);
  for (uint32_t slot = 0; slot < all.slots(); ++slot) ranking.add(all[slot]);
  return std::move(ranking).finish();
}

}  // namespace busbar
