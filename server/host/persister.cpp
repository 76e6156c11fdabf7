#include "server/host/persister.hpp"

#include <spdlog/spdlog.h>

namespace busbar::host {
namespace {

constexpr auto retry_delay = std::chrono::milliseconds(250);
constexpr size_t machines_a_slice = 16'384;  // Under a millisecond.

}  // namespace

Persister::Persister(std::string name, Simulation& world,
                     std::shared_ptr<storage::WorldFiles> files, Strand& home, Disks disks)
    : name_(std::move(name)),
      world_(world),
      files_(std::move(files)),
      home_(home),
      save_strand_(disks.saving),
      journal_strand_(disks.committing),
      read_strand_(disks.committing),
      last_batch_(world.last_batch()),
      committed_(world.last_batch()) {}

// Does `work` on a disk strand, and `then` with its result back on the world's.
template <typename Work, typename Then>
void Persister::run(Strand& strand, Work work, Then then) {
  ++jobs_;
  strand.post([this, work = std::move(work), then = std::move(then)]() mutable {
    home_.post([this, result = work(), then = std::move(then)]() mutable {
      then(std::move(result));
      if (--jobs_ == 0 && stopped_) std::exchange(stopped_, nullptr)();
    });
  });
}

void Persister::commit(storage::JournalEntry entry) {
  last_batch_ = entry.batch.number;
  waiting_.push_back(std::move(entry));
  retry();
}

void Persister::retry() {
  if (!committing_ && !stopped_ && !waiting_.empty() && Clock::now() >= retry_at_) start_commit();
}

void Persister::start_commit() {
  committing_ = true;
  const auto batches =
      std::make_shared<std::vector<storage::JournalEntry>>(std::exchange(waiting_, {}));
  run(
      journal_strand_, [this, batches] { return files_->journal.append(*batches); },
      [this, batches, start = Clock::now()](const Result<>& result) {
        commits_.add(Clock::now() - start);
        committing_ = false;
        if (result) {
          if (!std::exchange(last_failure_, {}).empty())
            spdlog::info("{}: the journal can be written again", name_);
          mark_committed(batches->back().batch.number);
        } else {
          if (std::exchange(last_failure_, result.error().message).empty()) {
            spdlog::error("{}: answers wait until the journal can be written: {}", name_,
                          last_failure_);
          }
          retry_at_ = Clock::now() + retry_delay;
          waiting_.insert(waiting_.begin(), std::move_iterator(batches->begin()),
                          std::move_iterator(batches->end()));
          mark_committed(committed_);
        }
        retry();
      });
}

void Persister::mark_committed(uint64_t batch) {
  committed_ = std::max(committed_, batch);
  std::erase_if(waiting_,
                [&](const storage::JournalEntry& each) { return each.batch.number <= committed_; });
  // An action may hold another, and must end before any later one runs.
  if (std::exchange(releasing_, true)) return;
  while (!held_.empty() && held_.front().first <= committed_) {
    Action action = std::move(held_.front().second);
    held_.pop_front();
    action();
  }
  releasing_ = false;
}

void Persister::after_commit(Action action) {
  held_.emplace_back(last_batch_, std::move(action));
  mark_committed(committed_);
}

void Persister::fetch(const std::vector<ChunkPos>& chunks, Action delivered) {
  std::vector<ChunkPos> wanted;
  for (const ChunkPos chunk : chunks) {
    if (fetching_.insert(chunk).second) wanted.push_back(chunk);
  }
  if (wanted.empty()) return;

  using Images = std::vector<Result<ChunkImage>>;
  // A file in memory has only the one connection.
  const bool in_memory = files_->save.database().path() == storage::in_memory;
  run(
      in_memory ? save_strand_ : read_strand_,
      [this, wanted, in_memory, &content = world_.content()] {
        if (!in_memory) return files_->save.read_beside_writes(content, wanted);
        Images images;
        for (const ChunkPos chunk : wanted)
          images.push_back(files_->save.read_chunk(content, chunk));
        return images;
      },
      [this, wanted, delivered = std::move(delivered)](Images images) mutable {
        for (size_t i = 0; i < wanted.size(); ++i) {
          if (!images[i])
            spdlog::error("{}: {}", name_, damage_report(wanted[i], images[i].error().message));
          fetching_.erase(wanted[i]);
          world_.deliver(wanted[i], std::move(images[i]));
        }
        delivered();
      });
}

void Persister::save(SaveOptions options, std::vector<storage::Receipt> receipts, Done<> done) {
  if (pending_save_) write_save();
  world_.begin_save(options.last ? Pools::divided : Pools::whole);
  pending_save_ = {std::move(receipts), options.tidy, Clock::now(), std::move(done)};
  options.last ? write_save() : continue_save();
}

void Persister::continue_save() {
  if (pending_save_ && world_.continue_save(machines_a_slice)) write_save();
}

void Persister::write_save() {
  PendingSave pending = *std::exchange(pending_save_, std::nullopt);
  const bool tidy = pending.tidy;
  const Clock::time_point start = pending.start;
  Capture capture = world_.end_save();
  const uint64_t batch = capture.image.header.last_batch;
  const Epoch epoch = capture.image.epoch;
  const auto tidy_journal = [this, batch]() -> Result<> {
    TRY(files_->journal.trim(batch));
    return files_->journal.database().checkpoint();
  };
  run(
      save_strand_,
      [this, tidy, receipts = std::move(pending.receipts),
       capture = std::move(capture)]() mutable -> Result<> {
        const Result<> written = files_->save.write(complete_image(std::move(capture)), receipts);
        // After a failure too, or the log of that save could keep the last room from the journal.
        const Result<> tidied = tidy ? files_->save.database().checkpoint() : Result<>();
        return written ? tidied : written;
      },
      [=, this, done = std::move(pending.done)](const Result<>& result) mutable {
        saves_.add(Clock::now() - start);
        if (result) world_.confirm_saved(epoch);
        if (result && tidy) {
          // Otherwise the journal must get every batch: a copy may pair it with an older save.
          mark_committed(batch);
          run(journal_strand_, tidy_journal, std::move(done));
        } else {
          done(result);
        }
      });
}

void Persister::hold_files(bool hold, Done<> done) {
  files_held_ = hold;
  if (pending_save_) write_save();
  // By way of the save's strand, so that a save that is under way has tidied up by then.
  run(
      save_strand_, [] { return true; },
      [this, hold, done = std::move(done)](bool) mutable {
        run(
            journal_strand_,
            [this, hold] { return files_->journal.database().set_automatic_checkpoints(!hold); },
            std::move(done));
      });
}

void Persister::use_save(SaveWork work, Done<> done) {
  run(save_strand_, [this, work = std::move(work)] { return work(files_->save); }, std::move(done));
}

void Persister::stop(Action stopped) {
  stopped_ = [this, stopped = std::move(stopped)]() mutable {
    if (files_held_) {
      files_->save.database().keep_log_on_close();
      files_->journal.database().keep_log_on_close();
    }
    stopped();
  };
  run(journal_strand_, [] { return true; }, [](bool) {});
}

}  // namespace busbar::host
