#include "server/net/requests/effort.hpp"

#include <fmt/core.h>

#include "common/text.hpp"
#include "server/simulation/state/bodies.hpp"

namespace busbar::net {
namespace {

constexpr size_t effort_of_section = 100;
constexpr size_t placements_an_effort = 32;
constexpr size_t ticks_of_credit = 10;

}  // namespace

size_t effort_of_chunk(const World& world, ChunkPos chunk) {
  const auto loaded = world.chunks.find(chunk);
  if (loaded == world.chunks.end()) return 1;
  return 1 + loaded->second.sections.size() * effort_of_section + loaded->second.machines.size();
}

size_t effort_of_island(const World& world, Position machine) {
  const std::optional<MachineId> found = find_machine(world, machine);
  const IslandId id = found ? world.machines[*found].island : no_island;
  if (id == no_island) return 1;
  return world.islands.all[id].owners.size() + world.islands.all[id].networks.size();
}

size_t effort_of_history(const World& world) {
  return 1 + world.history.placements() / placements_an_effort;
}

Result<> EffortDebts::check(const std::string& player) const {
  const auto debt = debts_.find(lower_case(player));
  const size_t ticks = debt != debts_.end() ? debt->second / allowed_a_tick_ : 0;
  if (ticks < ticks_of_credit) return {};
  return fail(ErrorCode::busy, fmt::format("your views and queries cost too much; wait {} ticks",
                                           ticks - ticks_of_credit + 1));
}

void EffortDebts::charge(const std::string& player, size_t effort) {
  debts_[lower_case(player)] += effort;
}

void EffortDebts::end_tick() {
  absl::erase_if(debts_, [&](const auto& debt) { return debt.second <= allowed_a_tick_; });
  for (auto& [player, debt] : debts_) debt -= allowed_a_tick_;
}

}  // namespace busbar::net
