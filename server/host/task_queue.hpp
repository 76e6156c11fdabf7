#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "server/simulation/simulation.hpp"

namespace busbar::host {

// A connection, a console, or anything else whose tasks must keep their order.
using SenderId = uint64_t;

using Needs = std::function<std::vector<ChunkPos>(const Simulation&)>;

struct Task {
  // It waits until these chunks are in memory, and those that their large machines reach into.
  Needs needs;
  std::move_only_function<void(Simulation&)> run;
  // Whether it has to wait for a later batch, and its sender's other tasks with it. May be empty.
  std::function<bool()> waits;
};

// The start phase of a tick.
class TaskQueue {
 public:
  void push(SenderId sender, Task task);

  // Runs one batch: senders take turns, each in its own order, until none can go on. Gives the
  // chunks that tasks are waiting for.
  std::vector<ChunkPos> run_batch(Simulation& world);

  [[nodiscard]] bool empty() const { return turns_.empty(); }
  [[nodiscard]] size_t size() const { return size_; }

 private:
  absl::flat_hash_map<SenderId, std::deque<Task>> tasks_;
  std::deque<SenderId> turns_;  // Those with tasks.
  size_t size_ = 0;
};

}  // namespace busbar::host
