#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "server/host/config.hpp"
#include "server/host/executor.hpp"
#include "server/host/persister.hpp"
#include "server/host/task_queue.hpp"
#include "server/host/tick_meter.hpp"
#include "server/host/trigger_runner.hpp"
#include "server/host/views.hpp"
#include "server/simulation/event_bus.hpp"

namespace busbar::host {

// Those who watch a world. All are called on its strand.
struct WorldObserver {
  // After each tick, or each batch while the clock is frozen. It reads the world's changes, and
  // gives what is to be done once they are committed. The bus has just delivered all events but
  // the `lost` ones.
  std::move_only_function<Action(Simulation&, uint64_t lost)> publish;
  TriggerRunner::Say say;
  std::move_only_function<void(const Error&)> dismiss;
};

// A running world: its strand, its clock, its queue and its files.
class HostedWorld : public std::enable_shared_from_this<HostedWorld> {
 public:
  HostedWorld(std::string name, const HostConfig& settings, const Accounts& accounts,
              storage::Recovered recovered, std::shared_ptr<storage::WorldFiles> files,
              Executor& ticking, Disks disks);

  // These four are for any thread, and all that follows for the world's strand. An action that
  // comes after the world has closed is dropped.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Statistics statistics() const;
  void post(Action action);
  // In order with its like, and by the next tick. A running clock is not woken for it.
  void post_for_tick(Action action);

  // The journal holds that many batches already.
  void start(size_t batches_replayed);

  Simulation& world() { return *world_; }
  EventBus& bus() { return bus_; }
  Views& views() { return views_; }
  [[nodiscard]] const storage::Receipts& receipts() const { return receipts_; }
  // It is committed with the open batch.
  void add_receipt(storage::Receipt receipt);
  Allowances& allowances() { return allowances_; }
  Workload& workload() { return workload_; }
  [[nodiscard]] const HostConfig& settings() const { return settings_; }
  [[nodiscard]] const TickMeter& meter() const { return meter_; }
  [[nodiscard]] bool frozen() const { return frozen_; }
  void set_observer(WorldObserver observer) { observer_ = std::move(observer); }

  // While it has no players and nothing moves in it, a world counts its ticks without running them.
  void set_has_players(bool has_players) { has_players_ = has_players; }
  // From the observer: what it is publishing has replies or events, which no crash may take back.
  void commit_this_tick() { tick_is_heard_ = true; }

  // Fails while the world is paused for its disk, or closing. Ask before `enqueue`.
  [[nodiscard]] Result<> admits_tasks() const;
  void enqueue(SenderId sender, Task task);
  // Runs the queue without waiting for the clock. Nothing happens between two ticks, so the effect
  // is that of the next tick's start.
  void run_soon();
  // From a task or a listener: runs the action once its batch is committed.
  void answer(Action action) { answers_.push_back(std::move(action)); }

  // Fails as `admits_tasks` does, and while the world stands for a move. Ask before `freeze`.
  [[nodiscard]] Result<> admits_clock_changes() const;
  void freeze(bool frozen, Action done);
  // As fast as it can, and serving its queue meanwhile.
  void step(Tick ticks, Done<Tick> done);
  // From a task: after this batch, steps a frozen clock up to that tick, and then runs the queue.
  // It does nothing if another step is under way by then.
  void step_soon(Tick last);

  // While saving is off, only a flush checkpoints the files and trims the journal.
  void save(bool flush, Done<> done);
  void set_saving(bool saving, Done<> done);
  void back_up(std::string path, Done<> done);

  void use_save(Persister::SaveWork work, Done<> done) {
    persister_->use_save(std::move(work), std::move(done));
  }

  // Writes a save of this moment there, and until `resume` keeps each later batch.
  void begin_catch_up(const std::string& path, Done<> done);
  // The batches since the last call. They end at this moment.
  Result<std::vector<storage::JournalEntry>> take_catch_up();
  // Stops the clock and the queue, and calls back once all that ran is answered. Tasks then wait.
  void suspend(Done<> done);
  void resume();
  // Before `start`. The chunks that were in view stay loaded while their viewers come over.
  void continue_from_move(bool frozen);

  // Saves, and dismisses the observer. If the save fails the world goes on, unless `regardless`.
  void close(Error farewell, bool regardless, Done<> done);
  // The same without the save.
  void abandon(Error farewell, Action done);

 private:
  enum class State : uint8_t { running, suspended, closing, stopping };

  struct CatchUp {
    std::vector<storage::JournalEntry> batches;
    size_t effects = 0;
  };

  struct Stepping {
    Tick last = 0;
    Done<Tick> done;
    bool stalled = false;  // A fired command waits for the disk.
  };

  void empty_inbox();
  void on_clock();
  void schedule_clock();
  void set_alarm(Clock::time_point time);
  bool try_to_idle();
  void stop_idling();
  void update_enforcement();
  void report_tick(Clock::time_point start, const PhaseTimes& phases);
  void tick();
  void start_tick();
  void step_slice();
  void run_batch();
  void commit(bool even_if_empty);
  void extend_catch_up(const storage::JournalEntry& entry);
  void release(bool publish);
  [[nodiscard]] bool autosaves() const;
  void autosave();
  void use_fresh_save(Persister::SaveWork work, Done<> done);
  bool update_pause();
  void update_statistics(size_t queued_tasks);

  std::string name_;
  const HostConfig& settings_;
  Strand strand_;
  std::optional<Simulation> world_;
  storage::Receipts receipts_;
  std::vector<storage::Receipt> new_receipts_;  // Those of the open batch.
  Views views_;
  std::optional<Persister> persister_;
  std::mutex inbox_mutex_;
  std::vector<Action> inbox_;
  bool inbox_closed_ = false;
  bool idle_ = false;  // Only the strand writes it, and only with the mutex.
  TaskQueue queue_;
  EventBus bus_{*world_};
  Allowances allowances_{settings_.blocks_per_tick};
  Workload workload_{std::chrono::milliseconds(settings_.work_ms_per_tick)};
  Clock::duration worked_between_ticks_{};
  TriggerRunner trigger_runner_;
  WorldObserver observer_;
  std::vector<Action> answers_;
  std::optional<Stepping> stepping_;
  std::optional<CatchUp> catch_up_;
  // Until the first tick after this, what was loaded in the save stays loaded.
  std::optional<Clock::time_point> keep_restored_until_ = Clock::time_point();

  State state_ = State::running;
  std::atomic<bool> frozen_;
  bool paused_ = false;
  bool batch_wanted_ = false;

  bool saving_ = true;
  bool autosaving_ = false;
  size_t effects_since_save_ = 0;
  bool has_players_ = false;
  bool tick_is_heard_ = false;
  bool moved_since_commit_ = false;
  Tick committed_tick_;
  uint64_t alarms_set_ = 0;
  Clock::time_point saved_at_ = Clock::now();

  Clock::time_point next_tick_at_ = Clock::now();
  Clock::time_point next_warning_at_;
  size_t overruns_ = 0;
  TickMeter meter_{Clock::now()};
  mutable std::mutex statistics_mutex_;
  Statistics statistics_;
};

// Runs `work` with the world and a `Done<T>` on its strand, and blocks as `await` does.
template <typename T = void, typename Work>
Result<T> await_on_strand(HostedWorld& hosted, const Work& work) {
  return await<T>([&](Done<T> done) {
    hosted.post([&, done = std::move(done)]() mutable { work(hosted, std::move(done)); });
  });
}

}  // namespace busbar::host
