#include "server/net/requests/effort.hpp"

#include <fmt/core.h>

#include "common/text.hpp"

namespace busbar::net {
namespace {

constexpr size_t effort_of_section = 100;
constexpr size_t placements_an_effort = 32;
constexpr size_t ticks_of_credit = 10;

}  // namespace

size_t effort_of_chunk(const Simulation& world, ChunkPos chunk) {
  const ChunkStatus status = world.chunk(chunk);
  return 1 + status.sections.size() * effort_of_section + status.machines;
}

size_t effort_of_history(const Simulation& world) {
  return 1 + world.counts().history_placements / placements_an_effort;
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
