#include "server/host/hosted_world.hpp"

#include <spdlog/spdlog.h>

namespace busbar::host {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr milliseconds tick_period(1000 / ticks_per_second);
constexpr int max_catch_up_ticks = 20;
constexpr seconds warning_interval(5);

int64_t unix_seconds_now() {
  return std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
}

}  // namespace

HostedWorld::HostedWorld(std::string name, const HostConfig& settings, const Accounts& accounts,
                         storage::Recovered recovered, std::shared_ptr<storage::WorldFiles> files,
                         Executor& ticking, Disks disks)
    : name_(std::move(name)),
      settings_(settings),
      strand_(ticking),
      world_(std::move(recovered.world)),
      receipts_(std::move(recovered.receipts)),
      trigger_runner_(settings, accounts, allowances_,
                      [this](const std::string& from, const std::string& text) {
                        spdlog::info("{}: <{}> {}", name_, from.empty() ? "the server" : from,
                                     text);
                        if (observer_.say) observer_.say(from, text);
                      }),
      frozen_(settings.frozen),
      saved_tick_(world_->tick()) {
  persister_.emplace(name_, *world_, std::move(files), strand_, disks);
}

void HostedWorld::post(Action action) {
  strand_.post([self = shared_from_this(), action = std::move(action)]() mutable {
    if (self->state_ < State::stopping) action();
  });
}

void HostedWorld::post_for_tick(Action action) {
  {
    const std::scoped_lock lock(inbox_mutex_);
    if (inbox_closed_) return;
    inbox_.push_back(std::move(action));
  }
  if (frozen_) post([this] { empty_inbox(); });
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

void HostedWorld::schedule_clock() {
  next_tick_at_ += tick_period;
  if (const auto behind = (Clock::now() - next_tick_at_) / tick_period;
      behind > max_catch_up_ticks) {
    if (!frozen_) spdlog::warn("{}: {} ticks behind, which it will not make up", name_, behind);
    next_tick_at_ = Clock::now();
  }
  strand_.set_alarm(next_tick_at_, [self = shared_from_this()] { self->on_clock(); });
}

void HostedWorld::on_clock() {
  if (state_ >= State::stopping) return;
  persister_->retry();
  empty_inbox();
  const size_t queued_tasks = queue_.size();
  const bool runs = state_ == State::running && !update_pause() && !stepping_;
  if (runs && !frozen_) {
    tick();
  } else {
    if (runs && !queue_.empty()) {
      run_batch();
      release(true);
    }
    autosave();
  }
  if (stepping_ && std::exchange(stepping_->stalled, false)) step_slice();
  world_->trim_history(unix_seconds_now() - static_cast<int64_t>(settings_.history_days) * 86'400,
                       settings_.history_entries);
  update_statistics(queued_tasks);
  schedule_clock();
}

void HostedWorld::tick() {
  const Clock::time_point start = Clock::now();
  PhaseTimes phases;
  const auto end_phase = [&](Phase phase) {
    phases[phase] = Clock::now() - start - phases.total();
  };
  Profile profile{[] { return Clock::now().time_since_epoch(); },
                  TickMeter::samples(world_->tick())};

  start_tick();
  end_phase(Phase::tasks);
  commit(world_->advance(world_->tick() + 1,
                         &profile));  // Or a crash could make a trigger fire twice.
  phases[Phase::rebuild] = profile.rebuilding;
  phases[Phase::flow] = profile.flowing;
  end_phase(Phase::triggers);
  release(true);
  end_phase(Phase::publish);
  autosave();
  end_phase(Phase::save);

  meter_.add(start, phases, std::move(profile));
  const Clock::duration length = phases.total();
  {
    const std::scoped_lock lock(statistics_mutex_);
    statistics_.ticks.add(length);
    statistics_.phases += phases;
  }
  if (length <= tick_period) return;
  ++overruns_;
  if (start < next_warning_at_) return;
  next_warning_at_ = start + warning_interval;
  spdlog::warn("{}: tick {} took {} ms ({} over {} ms since the last warning)", name_,
               world_->tick(), length / milliseconds(1), std::exchange(overruns_, 0),
               tick_period.count());
}

void HostedWorld::start_tick() {
  if (keep_restored_until_ && Clock::now() >= *keep_restored_until_) {
    keep_restored_until_.reset();
    views_.release_all(*world_);
  }
  trigger_runner_.enqueue(*world_, queue_);
  run_batch();
}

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
      run_batch();
      release(frozen_);
    });
  });
}

void HostedWorld::run_batch() {
  world_->begin_batch(unix_seconds_now());
  const std::vector<ChunkPos> awaited = queue_.run_batch(*world_);
  views_.unload_unused(*world_);
  persister_->fetch(awaited, [this] { run_soon(); });
  commit(false);
}

void HostedWorld::add_receipt(storage::Receipt receipt) {
  receipts_.add(receipt);
  new_receipts_.push_back(std::move(receipt));
}

void HostedWorld::commit(bool even_if_empty) {
  if (world_->counts().effects == 0 && !even_if_empty) return;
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
    if (observer_.publish) answers_.push_back(observer_.publish(*world_, lost));
    allowances_.renew();
    world_->clear_changes();
  }
  persister_->after_commit([actions = std::exchange(answers_, {})]() mutable {
    for (Action& action : actions) action();
  });
}

void HostedWorld::freeze(bool frozen, Action done) {
  if (frozen_.exchange(frozen) != frozen) meter_ = TickMeter(Clock::now());
  answer(std::move(done));
  commit(true);  // Or a crash would take the clock back from the tick that was reported.
  release(true);
}

void HostedWorld::step(Tick ticks, Done<Tick> done) {
  if (const Result<> admitted = admits_clock_changes(); !admitted)
    return done(std::unexpected(admitted.error()));
  if (stepping_) return done(fail(ErrorCode::busy, "another step is under way"));
  if (ticks > max_tick - world_->tick()) {
    return done(fail(ErrorCode::too_large, fmt::format("the clock ends at tick {}", max_tick)));
  }
  stepping_ = {world_->tick() + ticks, std::move(done)};
  step_slice();
}

void HostedWorld::step_slice() {
  if (state_ != State::running) return stepping_.reset();
  const Clock::time_point end = Clock::now() + tick_period;
  bool at_start = true;
  bool fired = false;
  while (world_->tick() < stepping_->last && Clock::now() < end) {
    if ((std::exchange(at_start, false) || !world_->fired_commands().empty()) && !update_pause()) {
      allowances_.renew();
      start_tick();
    }
    stepping_->stalled = !world_->fired_commands().empty();
    if (stepping_->stalled) break;
    fired |= world_->advance(stepping_->last);
  }

  if (world_->tick() < stepping_->last) {
    commit(fired);
    if (!paused_) release(true);
    if (!stepping_->stalled) post([this] { step_slice(); });
    return;
  }
  commit(true);
  answer([tick = world_->tick(), done = std::move(stepping_->done)]() mutable { done(tick); });
  stepping_.reset();
  release(true);
}

void HostedWorld::autosave() {
  persister_->continue_save();
  if (state_ != State::running || !saving_ || autosaving_ || !settings_.journal) return;
  const bool changed = effects_since_save_ > 0 || world_->tick() != saved_tick_;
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
  saved_tick_ = world_->tick();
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
  save(true, [this, regardless, farewell = std::move(farewell),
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
