#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <array>
#include <string>
#include <vector>

#include "server/host/executor.hpp"
#include "server/simulation/simulation.hpp"

namespace busbar::host {

struct PlayerCost {
  std::string player;
  Clock::duration time{};  // In an average tick.
  bool waiting = false;
};

// The time that each player's work takes of a world's ticks, and who has had more than their share.
//
// Work adds to a player's debt, and each tick pays some off. Those who are past a small credit
// wait, and divide one budget among them, so that any number of them leave the rest of the tick to
// others. It decides only when work runs, and the journal has that, so a replay needs no clock.
class Workload {
 public:
  explicit Workload(Clock::duration budget_a_tick) : budget_(budget_a_tick) {}

  // Only a clock that runs has ticks to share. While it is off, nobody pays or waits.
  void set_enforced(bool enforced) { enforced_ = enforced; }

  // Runs `work` for a player, whose name is in lower case, or is empty for the server.
  template <typename Work>
  void run_for(const std::string& player, Simulation& world, Work work) {
    if (!enforced_) return work();
    world.attribute_to({});
    const Clock::time_point start = Clock::now();
    work();
    charge(player, Clock::now() - start);
    world.attribute_to(player);
  }
  void charge(const std::string& player, Clock::duration time);
  void divide(const WorkByPlayer& work, Clock::duration time);

  // Ask only for those who are not trusted, since the answer counts them among those who wait.
  bool must_wait(const std::string& player);
  // Those of the last tick who were past their credit, trusted or not.
  [[nodiscard]] const std::vector<std::string>& overdrawn() const { return overdrawn_; }

  // The processor's time for all that was done, which also covers unloading and publishing.
  void end_tick(Clock::duration processor_time);

  // Over the last 30 to 60 seconds of ticks, the dearest first.
  [[nodiscard]] std::vector<PlayerCost> dearest() const;

 private:
  using Times = absl::flat_hash_map<std::string, Clock::duration>;
  struct Period {
    Times times;
    int64_t ticks = 0;
  };

  [[nodiscard]] Clock::duration debt_of(const std::string& player) const;

  Clock::duration budget_;
  bool enforced_ = false;
  Times this_tick_;
  Clock::duration by_debtors_{};  // In this tick.
  Times debts_;
  absl::flat_hash_set<std::string> waiting_;
  std::vector<std::string> overdrawn_;
  std::array<Period, 2> periods_;  // The present one first.
};

// Of the calling thread.
Clock::duration processor_time();

}  // namespace busbar::host
