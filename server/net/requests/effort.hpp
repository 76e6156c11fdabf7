#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>

#include "common/error.hpp"
#include "server/simulation/simulation.hpp"

namespace busbar::net {

// Views and queries cost what they look at, so counting them is not enough to keep one player from
// taking up the tick. A unit of effort is about that of encoding one machine.
size_t effort_of_chunk(const Simulation& world, ChunkPos chunk);
size_t effort_of_history(const Simulation& world);

// What each player has spent beyond what the ticks so far have allowed.
class EffortDebts {
 public:
  explicit EffortDebts(size_t allowed_a_tick) : allowed_a_tick_(allowed_a_tick) {}

  // A request of any size may run while the debt is small; those after it then have to wait.
  [[nodiscard]] Result<> check(const std::string& player) const;
  void charge(const std::string& player, size_t effort);
  void end_tick();

 private:
  size_t allowed_a_tick_;
  absl::flat_hash_map<std::string, size_t> debts_;
};

}  // namespace busbar::net
