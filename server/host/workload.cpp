#include "server/host/workload.hpp"

#include <algorithm>
#include <ctime>

namespace busbar::host {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

constexpr int ticks_of_credit = 5;
constexpr std::chrono::seconds max_debt(5);
// However many wait, each gets this much, which is more than a player's hands can use.
constexpr microseconds least_share(250);
// One edit cannot be divided. What it takes beyond this holds everybody up, and so costs more.
constexpr milliseconds noticeable(20);
constexpr int stall_factor = 10;
// Time that nobody was charged is added in proportion, but a small edit must not get it all.
constexpr double max_overhead_factor = 4;
constexpr int64_t period_ticks = int64_t{30} * ticks_per_second;
constexpr size_t players_listed = 10;

Clock::duration scaled(Clock::duration time, double factor) {
  return std::chrono::duration_cast<Clock::duration>(time * factor);
}

}  // namespace

Clock::duration processor_time() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

Clock::duration Workload::debt_of(const std::string& player) const {
  const auto debt = debts_.find(player);
  return debt != debts_.end() ? debt->second : Clock::duration();
}

void Workload::charge(const std::string& player, Clock::duration time) {
  this_tick_[player] += time;
  if (waiting_.contains(player)) by_debtors_ += time;
}

void Workload::divide(const WorkByPlayer& work, Clock::duration time) {
  uint64_t total = 0;
  for (const auto& [player, units] : work) total += units;
  if (total == 0) return charge({}, time);
  for (const auto& [player, units] : work)
    charge(player, scaled(time, static_cast<double>(units) / static_cast<double>(total)));
}

bool Workload::must_wait(const std::string& player) {
  if (!enforced_) return false;
  const auto spent = this_tick_.find(player);
  const bool waits = debt_of(player) > ticks_of_credit * budget_ ||
                     (spent != this_tick_.end() && spent->second > budget_) ||
                     (by_debtors_ > budget_ && waiting_.contains(player));
  if (waits) waiting_.insert(player);
  return waits;
}

void Workload::end_tick(Clock::duration processor_time) {
  // Tasks are timed by the wall clock, which is cheap to read but runs on while the thread does
  // not.
  Clock::duration measured(1);
  for (const auto& [player, time] : this_tick_) measured += time;
  const double factor =
      std::min(std::chrono::duration<double>(processor_time) / measured, max_overhead_factor);

  if (periods_[0].ticks == period_ticks) periods_[1] = std::exchange(periods_[0], {});
  ++periods_[0].ticks;
  for (const auto& [player, time] : this_tick_) {
    if (player.empty()) continue;
    const Clock::duration cost = scaled(time, factor);
    periods_[0].times[player] += cost;
    Clock::duration& debt = debts_[player];
    debt += cost + (stall_factor - 1) * std::max<Clock::duration>(cost - noticeable, {});
    debt = std::min<Clock::duration>(debt, max_debt);
  }
  this_tick_.clear();
  by_debtors_ = {};

  const auto share = std::max<Clock::duration>(
      budget_ / std::max<ptrdiff_t>(std::ssize(waiting_), 1), least_share);
  overdrawn_.clear();
  for (auto& [player, debt] : debts_) {
    debt -= share;
    if (debt > ticks_of_credit * budget_) overdrawn_.push_back(player);
  }
  absl::erase_if(debts_, [](const auto& debt) { return debt.second <= Clock::duration(); });
  absl::erase_if(waiting_, [&](const std::string& player) { return !debts_.contains(player); });
}

std::vector<PlayerCost> Workload::dearest() const {
  Times times = periods_[0].times;
  for (const auto& [player, time] : periods_[1].times) times[player] += time;
  std::vector<PlayerCost> all;
  for (const auto& [player, time] : times)
    all.push_back(
        {player, time / (periods_[0].ticks + periods_[1].ticks), waiting_.contains(player)});
  std::vector<PlayerCost> first(std::min(players_listed, all.size()));
  std::ranges::partial_sort_copy(all, first, std::greater(), &PlayerCost::time, &PlayerCost::time);
  return first;
}

}  // namespace busbar::host
