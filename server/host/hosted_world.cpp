#include "server/host/hosted_world.hpp"

#include <spdlog/spdlog.h>

namespace busbar::host {
namespace {

using std::chrono::seconds;

// With the time of the commit itself, a crash takes back less than a second.
constexpr Tick max_uncommitted_ticks = 15;

}  // namespace

HostedWorld::HostedWorld(std::string name, const HostConfig& settings, const Accounts& accounts,
                         storage::Recovered recovered, std::shared_ptr<storage::WorldFiles> files,
                         Executor& ticking, Disks disks)
    : name_(std::move(name)),
      settings_(settings),
      strand_(ticking),
      world_(std::move(recovered.world)),
      receipts_(std::move(recovered.receipts)),
      trigger_runner_(settings, accounts, allowances_, workload_,
                      [this](const std::string& from, const std::string& text) {
                        spdlog::info("{}: <{}> {}", name_, from.empty() ? "the server" : from,
                                     text);
                        if (observer_.say) observer_.say(from, text);
                      }),
      frozen_(settings.frozen),
      committed_tick_(world_->tick()) {
  persister_.emplace(name_, *world_, std::move(files), strand_, disks);
}

void HostedWorld::post(Action action) {
  strand_.post([self = shared_from_this(), action = std::move(action)]() mutable {
    if (self->state_ >= State::stopping) return;
    self->stop_idling();
    action();
  });
}

void HostedWorld::post_for_tick(Action action) {
  bool was_idle = false;
  {
    const std::scoped_lock lock(inbox_mutex_);
    if (inbox_closed_) return;
    inbox_.push_back(std::move(action));
    was_idle = idle_;
  }
  if (frozen_ || was_idle) post([this] { empty_inbox(); });
}

void HostedWorld::empty_inbox() {
  std::vector<Action> actions;
  {
    const std::scoped_lock lock(inbox_mutex_);
    inbox_closed_ = state_ == State::stopping;
    actions.swap(inbox_);
  }
  if (state_ == State::stopping) return;
  for (Action& action : actions) action();
}

void HostedWorld::start(size_t batches_replayed) {
  // A server that keeps crashing must not replay more each time.
  if (batches_replayed > 0) effects_since_save_ = settings_.max_journal_effects;
  schedule_clock();
}

void HostedWorld::update_enforcement() { workload_.set_enforced(!frozen_ && !stepping_); }

Statistics HostedWorld::statistics() const {
  const std::scoped_lock lock(statistics_mutex_);
  return statistics_;
}

void HostedWorld::update_statistics(size_t queued_tasks) {
  const std::scoped_lock lock(statistics_mutex_);
  statistics_.saves = persister_->saves();
  statistics_.commits = persister_->commits();
  statistics_.ticks_a_second = meter_.ticks_a_second(Clock::now(), seconds(5));
  static_cast<Counts&>(statistics_) = world_->counts();
  statistics_.queued_tasks = queued_tasks;
  statistics_.uncommitted_batches = persister_->uncommitted_batches();
  statistics_.paused = paused_;
}

bool HostedWorld::update_pause() {
  const bool backlogged = persister_->actions_held() >= settings_.max_uncommitted_batches;
  if (backlogged && !paused_) {
    spdlog::error("{}: paused, and refusing tasks, until the disk takes the last {} batches", name_,
                  persister_->actions_held());
  } else if (!backlogged && paused_) {
    spdlog::info("{}: resumed", name_);
  }
  return paused_ = backlogged;
}

Result<> HostedWorld::admits_tasks() const {
  if (state_ >= State::closing)
    return fail(ErrorCode::unavailable, fmt::format("{} is closing", name_));
  if (paused_) {
    return fail(
        ErrorCode::unavailable,
        fmt::format("{} is paused until its disk can be written; nothing was changed", name_));
  }
  return {};
}

void HostedWorld::enqueue(SenderId sender, Task task) {
  queue_.push(sender, std::move(task));
  if (frozen_) run_soon();
}

void HostedWorld::run_soon() {
  if (std::exchange(batch_wanted_, true)) return;
  // Behind the commit that is under way, or a fast sender could fill the backlog by itself.
  persister_->after_commit([this] {
    post([this] {
      batch_wanted_ = false;
      if (state_ != State::running || paused_) return;
      const Clock::duration before = processor_time();
      run_batch();
      if (!frozen_) worked_between_ticks_ += processor_time() - before;
      release(frozen_);
    });
  });
}

void HostedWorld::run_batch() {
  update_enforcement();
  world_->begin_batch(unix_seconds_now());
  const std::vector<ChunkPos> awaited = queue_.run_batch(*world_);
  views_.unload_unused(*world_);
  persister_->fetch(awaited, [this] { run_soon(); });
  commit(false);
}

void HostedWorld::add_receipt(storage::Receipt receipt) {
  receipts_.add(receipt);
  // Of refusals in a row, the last tells all.
  if (!new_receipts_.empty() && new_receipts_.back().result.empty() &&
      new_receipts_.back().client == receipt.client && new_receipts_.back().seen <= receipt.seen)
    new_receipts_.pop_back();
  new_receipts_.push_back(std::move(receipt));
}

void HostedWorld::commit(bool even_if_empty) {
  if (world_->counts().effects == 0 && new_receipts_.empty() && !even_if_empty) return;
  committed_tick_ = world_->tick();
  moved_since_commit_ = false;
  storage::JournalEntry entry{world_->take_batch(), std::exchange(new_receipts_, {})};
  effects_since_save_ += entry.batch.effects.size() + entry.receipts.size() + 1;
  if (catch_up_) extend_catch_up(entry);
  if (settings_.journal) persister_->commit(std::move(entry));
}

void HostedWorld::release(bool publish) {
  if (publish) {
    // Whoever is answered has heard the events by then.
    std::vector<Action> replies = std::exchange(answers_, {});
    const uint64_t lost = bus_.deliver();
    if (lost > 0) spdlog::warn("{}: {} events were dropped, as too many for one tick", name_, lost);
    std::ranges::move(replies, std::back_inserter(answers_));
    tick_is_heard_ = !answers_.empty();
    if (observer_.publish) answers_.push_back(observer_.publish(*world_, lost));
    if (moved_since_commit_ &&
        (tick_is_heard_ || world_->tick() - committed_tick_ >= max_uncommitted_ticks))
      commit(true);
    allowances_.renew();
    world_->clear_changes();
  }
  persister_->after_commit([actions = std::exchange(answers_, {})]() mutable {
    for (Action& action : actions) action();
  });
}

bool HostedWorld::autosaves() const {
  return state_ == State::running && saving_ && settings_.journal;
}

void HostedWorld::autosave() {
  persister_->continue_save();
  if (!autosaves() || autosaving_) return;
  const bool changed = effects_since_save_ > 0;
  const bool due = settings_.autosave_seconds > 0 &&
                   Clock::now() - saved_at_ >= seconds(settings_.autosave_seconds);
  if (!(changed && due) && effects_since_save_ < settings_.max_journal_effects) return;
  autosaving_ = true;
  save(false, [this](const Result<>& result) {
    autosaving_ = false;
    if (result) return;
    spdlog::error("{}: the autosave failed: {}", name_, result.error().message);
    ++effects_since_save_;  // So that the next is due even if nothing else happens.
  });
}

void HostedWorld::save(bool flush, Done<> done) {
  effects_since_save_ = 0;

  saved_at_ = Clock::now();
  persister_->save({.tidy = saving_ || flush, .last = state_ == State::closing}, receipts_.all(),
                   [this, done = std::move(done)](const Result<>& result) mutable {
                     if (result && state_ == State::running && bus_.has_listeners()) {
                       world_->raise({EventType::world_saved});
                       if (frozen_) release(true);
                     }
                     done(result);
                   });
}

void HostedWorld::set_saving(bool saving, Done<> done) {
  saving_ = saving;
  persister_->hold_files(!saving, std::move(done));
}

void HostedWorld::use_fresh_save(Persister::SaveWork work, Done<> done) {
  save(false,
       [this, work = std::move(work), done = std::move(done)](const Result<>& result) mutable {
         if (!result) return done(result);
         use_save(std::move(work), std::move(done));
       });
}

void HostedWorld::back_up(std::string path, Done<> done) {
  use_fresh_save(
      [path = std::move(path)](storage::SaveFile& save) { return save.database().copy_to(path); },
      std::move(done));
}

void HostedWorld::close(Error farewell, bool regardless, Done<> done) {
  empty_inbox();
  if (!paused_) {
    run_batch();
    release(true);
  }
  state_ = State::closing;
  // Under `save-off` only the end of the server moves the files.
  if (regardless) persister_->release_files();
  save(regardless, [this, regardless, farewell = std::move(farewell),
                    done = std::move(done)](Result<> result) mutable {
    if (!result && !regardless) {
      state_ = State::running;
      return done(std::move(result));
    }
    abandon(std::move(farewell), [result = std::move(result), done = std::move(done)]() mutable {
      done(std::move(result));
    });
  });
}

void HostedWorld::abandon(Error farewell, Action done) {
  state_ = State::stopping;
  empty_inbox();
  strand_.cancel_alarm();
  persister_->stop([this, farewell = std::move(farewell), done = std::move(done)]() mutable {
    // Not from within the persister, which is about to go.
    strand_.post([self = shared_from_this(), farewell = std::move(farewell),
                  done = std::move(done)]() mutable {
      if (self->observer_.dismiss) self->observer_.dismiss(farewell);
      self->observer_ = {};
      self->queue_ = {};
      self->stepping_.reset();
      self->persister_.reset();
      self->world_.reset();
      done();
    });
  });
}

}  // namespace busbar::host
