// The part of a hosted world that lets a copy on another node follow it, and take its place.

#include <fmt/core.h>

#include "server/host/hosted_world.hpp"

namespace busbar::host {
namespace {

Result<uint64_t> last_batch_in(const std::string& path, const Settings& settings) {
  storage::SaveFile save =
      TRY(storage::SaveFile::open(path, storage::Access::read, settings.max_unpacked_bytes));
  return TRY(save.read_header()).header.last_batch;
}

}  // namespace

void HostedWorld::begin_trail(const std::string& path, Done<> done) {
  if (const Result<> admitted = admits_tasks(); !admitted) return done(admitted);
  trail_ = Trail();
  back_up(path, [this, path, done = std::move(done)](const Result<>& result) mutable {
    if (!result) return done(result);
    const Result<uint64_t> copied = last_batch_in(path, settings_);
    if (!copied) return done(std::unexpected(copied.error()));
    // Another save may have come before the copy.
    if (trail_)
      std::erase_if(trail_->batches,
                    [&](const world::Batch& each) { return each.number <= *copied; });
    done({});
  });
}

void HostedWorld::extend_trail(const world::Batch& batch) {
  trail_->effects += batch.effects.size() + 1;
  if (trail_->effects > settings_.max_journal_effects) return trail_.reset();
  trail_->batches.push_back(batch);
}

Result<std::vector<world::Batch>> HostedWorld::take_trail() {
  if (state_ == State::running) commit(true);  // Idle ticks have to be followed too.
  if (!trail_)
    return fail(ErrorCode::busy, fmt::format("{} changes faster than it can be sent", name_));
  return std::exchange(*trail_, {}).batches;
}

void HostedWorld::suspend(Done<> done) {
  if (const Result<> admitted = admits_tasks(); !admitted) return done(admitted);
  if (stepping_) return done(fail(ErrorCode::busy, "a 'tick step' is under way"));
  state_ = State::suspended;
  commit(true);
  release(true);
  keeper_->after_commit([done = std::move(done)]() mutable { done({}); });
}

Result<> HostedWorld::admits_clock_changes() const {
  if (state_ == State::suspended) return fail(ErrorCode::busy, "the world is being moved");
  return admits_tasks();
}

void HostedWorld::resume() {
  trail_.reset();
  if (state_ == State::suspended) state_ = State::running;
}

void HostedWorld::continue_from_move(bool frozen) {
  frozen_ = frozen;
  keep_restored_until_ = Clock::now() + std::chrono::seconds(10);
}

}  // namespace busbar::host
