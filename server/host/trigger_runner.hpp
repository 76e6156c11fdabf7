#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <string>

#include "server/host/accounts.hpp"
#include "server/host/config.hpp"
#include "server/host/task_queue.hpp"
#include "server/host/workload.hpp"
#include "server/simulation/editor.hpp"

namespace busbar::host {

// What each builder has used of this tick, by hand and by trigger alike.
class Allowances {
 public:
  explicit Allowances(size_t blocks_per_tick) : limit_(blocks_per_tick) {}

  // Runs `work` with what the editor has left, and books what it spends.
  template <typename Work>
  auto within(Editor& editor, const Work& work) {
    if (editor.is_trusted()) return work();
    Allowance& used = used_.try_emplace(editor.player(), Allowance{limit_}).first->second;
    editor.allowance = used;
    auto result = work();
    used = editor.allowance;
    return result;
  }

  void renew() { used_.clear(); }

 private:
  uint64_t limit_;
  absl::flat_hash_map<std::string, Allowance> used_;
};

// Turns fired commands into ordinary tasks, which run in their owners' roles of the moment.
class TriggerRunner {
 public:
  using Say = std::function<void(const std::string& from, const std::string& text)>;

  TriggerRunner(const HostConfig& settings, const Accounts& accounts, Allowances& allowances,
                Workload& workload, Say say)
      : settings_(settings),
        accounts_(accounts),
        allowances_(allowances),
        workload_(workload),
        say_(std::move(say)) {}

  // Pauses the triggers of builders who are past their share, and resumes those of the others.
  void pause_the_overdrawn(Simulation& world);
  // Those that are not in the queue yet.
  void enqueue(const Simulation& world, TaskQueue& queue);

 private:
  // The index of the first fired command whose owner need not wait.
  std::optional<uint32_t> next_in_turn(const Simulation& world);
  Result<> run(Simulation& world, const FiredCommand& command);
  Result<> speak(Tick now, const Editor& editor, std::string_view text);

  const HostConfig& settings_;
  const Accounts& accounts_;
  Allowances& allowances_;
  Workload& workload_;
  Say say_;
  size_t queued_ = 0;
  uint32_t next_ = 0;  // Of the fired commands, the one that the task at the front is for.
  absl::flat_hash_map<std::string, Tick> last_said_;
};

}  // namespace busbar::host
