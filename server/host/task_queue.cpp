#include "server/host/task_queue.hpp"

#include <algorithm>

namespace busbar::host {

void TaskQueue::push(SenderId sender, Task task) {
  std::deque<Task>& tasks = tasks_[sender];
  if (tasks.empty()) turns_.push_back(sender);
  tasks.push_back(std::move(task));
  ++size_;
}

std::vector<ChunkPos> TaskQueue::run_batch(Simulation& world) {
  std::vector<ChunkPos> awaited;
  std::deque<SenderId> waiting;
  while (!turns_.empty()) {
    const SenderId sender = turns_.front();
    turns_.pop_front();
    std::deque<Task>& tasks = tasks_.at(sender);

    if (const auto& waits = tasks.front().waits; waits && waits()) {
      waiting.push_back(sender);
      continue;
    }
    const size_t awaited_before = awaited.size();
    if (const auto& needs = tasks.front().needs) {
      std::ranges::copy(world.chunks_to_read(needs(world)), std::back_inserter(awaited));
    }
    if (awaited.size() > awaited_before) {
      waiting.push_back(sender);
      continue;
    }

    Task task = std::move(tasks.front());
    tasks.pop_front();
    --size_;
    if (tasks.empty()) {
      tasks_.erase(sender);
    } else {
      turns_.push_back(sender);
    }

    task.run(world);
  }
  turns_ = std::move(waiting);

  return awaited;
}

}  // namespace busbar::host
