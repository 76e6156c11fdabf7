#include "server/host/task_queue.hpp"

#include <algorithm>

#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/state/survey.hpp"

namespace busbar {

void TaskQueue::push(SenderId sender, Task task) {
  std::deque<Task>& tasks = tasks_[sender];
  if (tasks.empty()) turns_.push_back(sender);
  tasks.push_back(std::move(task));
  ++size_;
}

std::vector<ChunkPos> TaskQueue::run_batch(World& world) {
  std::vector<ChunkPos> awaited;
  std::deque<SenderId> waiting;
  while (!turns_.empty()) {
    const SenderId sender = turns_.front();
    turns_.pop_front();
    std::deque<Task>& tasks = tasks_.at(sender);

    const size_t awaited_before = awaited.size();
    if (const auto& needs = tasks.front().needs) {
      std::ranges::copy_if(with_body_chunks(world, needs(world)), std::back_inserter(awaited),
                           [&](ChunkPos chunk) { return !is_in_memory(world, chunk); });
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
    world.actor = std::move(task.actor);
    task.run(world);
  }
  turns_ = std::move(waiting);
  world.actor.clear();
  unload_released(world);
  return awaited;
}

}  // namespace busbar
