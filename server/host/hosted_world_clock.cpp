// The part of a hosted world that moves it through time: by its clock, or by steps.

#include <spdlog/spdlog.h>

#include "server/host/hosted_world.hpp"

namespace busbar::host {
namespace {

using std::chrono::milliseconds;

constexpr int max_catch_up_ticks = 20;
constexpr std::chrono::seconds warning_interval(5);
// An idle world runs one tick this often, to keep its metrics and the age of its history true.
constexpr std::chrono::seconds idle_period(5);

}  // namespace

void HostedWorld::schedule_clock() {
  next_tick_at_ += tick_period;
  if (const auto behind = (Clock::now() - next_tick_at_) / tick_period;
      behind > max_catch_up_ticks) {
    if (!frozen_) spdlog::warn("{}: {} ticks behind, which it will not make up", name_, behind);
    next_tick_at_ = Clock::now();
  }
  set_alarm(try_to_idle() ? next_tick_at_ + idle_period : next_tick_at_);
}

void HostedWorld::set_alarm(Clock::time_point time) {
  // An alarm that has gone off already cannot be taken back, so it checks that it is the last.
  strand_.set_alarm(time, [self = shared_from_this(), number = ++alarms_set_] {
    if (number == self->alarms_set_) self->on_clock();
  });
}

bool HostedWorld::try_to_idle() {
  const bool awaits_save =
      autosaves() &&
      effects_since_save_ >= (settings_.autosave_seconds > 0 ? 1 : settings_.max_journal_effects);
  const bool has_work =
      !queue_.empty() || stepping_ || !persister_->is_idle() || moved_since_commit_ || awaits_save;
  if (state_ != State::running || has_players_ || has_work) return false;
  if (!frozen_ && (keep_restored_until_ || !world_->is_at_rest())) return false;
  const std::scoped_lock lock(inbox_mutex_);
  return idle_ = inbox_.empty();
}

void HostedWorld::stop_idling() {
  if (!idle_) return;
  {
    const std::scoped_lock lock(inbox_mutex_);
    idle_ = false;
  }
  const int64_t missed = std::max<int64_t>((Clock::now() - next_tick_at_) / tick_period, 0);
  if (!frozen_) {
    for (const Tick last = std::min(world_->tick() + missed, max_tick); world_->tick() < last;)
      world_->advance(last);
    meter_.add_idle(next_tick_at_, missed);
    const std::scoped_lock lock(statistics_mutex_);
    statistics_.ticks.count += missed;
  }
  next_tick_at_ += missed * tick_period;
  set_alarm(next_tick_at_);
}

void HostedWorld::on_clock() {
  if (state_ >= State::stopping) return;
  stop_idling();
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
  const Clock::duration worked_before = processor_time() - std::exchange(worked_between_ticks_, {});
  const auto end_phase = [&](Phase phase) {
    phases[phase] = Clock::now() - start - phases.total();
  };
  Profile profile{[] { return Clock::now().time_since_epoch(); },
                  TickMeter::samples(world_->tick())};

  start_tick();
  end_phase(Phase::tasks);
  moved_since_commit_ |= !world_->is_at_rest();
  const bool fired = world_->advance(world_->tick() + 1, &profile);
  commit(fired);  // Or a crash could make a trigger fire twice.
  phases[Phase::rebuild] = profile.rebuilding;
  phases[Phase::flow] = profile.flowing;
  end_phase(Phase::triggers);
  release(true);
  end_phase(Phase::publish);

  workload_.divide(profile.solved, profile.rebuilding + profile.flowing);
  workload_.divide(profile.tested, phases[Phase::triggers]);
  workload_.end_tick(processor_time() - worked_before);
  autosave();
  end_phase(Phase::save);

  meter_.add(start, phases, std::move(profile));
  report_tick(start, phases);
}

void HostedWorld::report_tick(Clock::time_point start, const PhaseTimes& phases) {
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
  update_enforcement();
  trigger_runner_.pause_the_overdrawn(*world_);
  trigger_runner_.enqueue(*world_, queue_);
  run_batch();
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

void HostedWorld::step_soon(Tick last) {
  if (stepping_) return;
  post([this, last] {
    if (stepping_ || !frozen_ || world_->tick() >= last) return;
    step(last - world_->tick(), [this](const Result<Tick>& reached) {
      if (reached) run_soon();
    });
  });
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
    moved_since_commit_ = true;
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

}  // namespace busbar::host
