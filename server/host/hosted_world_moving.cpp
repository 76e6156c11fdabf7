// The part of a hosted world that lets a copy on another node follow it, and take its place.

#include <fmt/core.h>

#include "server/host/hosted_world.hpp"

namespace busbar::host {

void HostedWorld::begin_catch_up(const std::string& path, Done<> done) {
  if (const Result<> admitted = admits_tasks(); !admitted) return done(admitted);
  catch_up_ = CatchUp();
  // Another save may come before the copy, and take in the first of the catch-up.
  const auto last_copied = std::make_shared<uint64_t>();
  const auto copy = [path, last_copied](storage::SaveFile& save) -> Result<> {
    *last_copied = TRY(save.read_header()).header.last_batch;
    return save.database().copy_to(path);
  };
  use_fresh_save(copy, [this, last_copied, done = std::move(done)](const Result<>& result) mutable {
    const auto is_copied = [&](const storage::JournalEntry& entry) {
      return entry.batch.number <= *last_copied;
    };
    if (result && catch_up_) std::erase_if(catch_up_->batches, is_copied);
    done(result);
  });
}

void HostedWorld::extend_catch_up(const storage::JournalEntry& entry) {
  catch_up_->effects += entry.batch.effects.size() + entry.receipts.size() + 1;
  if (catch_up_->effects > settings_.max_journal_effects) return catch_up_.reset();
  catch_up_->batches.push_back(entry);
}

Result<std::vector<storage::JournalEntry>> HostedWorld::take_catch_up() {
  if (state_ == State::running) commit(true);  // Idle ticks have to be followed too.
  if (!catch_up_)
    return fail(ErrorCode::busy, fmt::format("{} changes faster than it can be sent", name_));
  return std::exchange(*catch_up_, {}).batches;
}

void HostedWorld::suspend(Done<> done) {
  if (const Result<> admitted = admits_tasks(); !admitted) return done(admitted);
  if (stepping_) return done(fail(ErrorCode::busy, "a 'tick step' is under way"));
  state_ = State::suspended;
  commit(true);
  release(true);
  persister_->after_commit([done = std::move(done)]() mutable { done({}); });
}

Result<> HostedWorld::admits_clock_changes() const {
  if (state_ == State::suspended) return fail(ErrorCode::busy, "the world is being moved");
  return admits_tasks();
}

void HostedWorld::resume() {
  catch_up_.reset();
  if (state_ == State::suspended) state_ = State::running;
}

void HostedWorld::continue_from_move(bool frozen) {
  frozen_ = frozen;
  keep_restored_until_ = Clock::now() + std::chrono::seconds(10);
}

}  // namespace busbar::host
