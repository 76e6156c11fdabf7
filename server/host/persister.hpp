#pragma once

#include <absl/container/flat_hash_set.h>

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "server/host/executor.hpp"
#include "server/host/statistics.hpp"
#include "server/storage/world_files.hpp"

namespace busbar::host {

struct Disks {
  Executor& committing;
  Executor& saving;
};

// Keeps one world on disk without ever making it wait. Saves, commits and reads each have a strand
// of their own; the persister itself lives on the world's, and calls back there.
class Persister {
 public:
  Persister(std::string name, Simulation& world, std::shared_ptr<storage::WorldFiles> files,
            Strand& home, Disks disks);

  // Batches that pile up behind one commit share the next.
  void commit(storage::JournalEntry entry);
  // Runs the action once all batches so far are on the disk, in order with the others.
  void after_commit(Action action);
  // Tries a commit that failed again, if it is time to.
  void retry();

  [[nodiscard]] bool is_idle() const { return jobs_ == 0 && !pending_save_ && waiting_.empty(); }
  [[nodiscard]] size_t actions_held() const { return held_.size(); }
  [[nodiscard]] uint64_t uncommitted_batches() const { return last_batch_ - committed_; }
  [[nodiscard]] const Tally& saves() const { return saves_; }
  [[nodiscard]] const Tally& commits() const { return commits_; }

  // Delivers them to the world, each as it is or as an error.
  void fetch(const std::vector<ChunkPos>& chunks, Action delivered);

  struct SaveOptions {
    bool tidy = true;   // It then trims the journal and checkpoints both files.
    bool last = false;  // No tick waits for it, so it is taken in one go.
  };
  // Saves this moment. A large world is read in slices, one for each `continue_save`.
  void save(SaveOptions options, std::vector<storage::Receipt> receipts, Done<> done);
  void continue_save();
  // While held, nothing but a tidy save moves what is in the files, so they can be copied.
  void hold_files(bool hold, Done<> done);
  void release_files() { files_held_ = false; }
  // Runs `work` on the save's strand, between two saves.
  using SaveWork = std::function<Result<>(storage::SaveFile&)>;
  void use_save(SaveWork work, Done<> done);

  // Starts no more commits, and calls back once the disk has finished what it is doing.
  void stop(Action stopped);

 private:
  struct PendingSave {
    std::vector<storage::Receipt> receipts;
    bool tidy = true;
    Clock::time_point start;
    Done<> done;
  };

  template <typename Work, typename Then>
  void run(Strand& strand, Work work, Then then);
  void start_commit();
  void write_save();
  void mark_committed(uint64_t batch);

  std::string name_;
  Simulation& world_;
  std::shared_ptr<storage::WorldFiles> files_;
  Strand& home_;
  Strand save_strand_;
  Strand journal_strand_;
  Strand read_strand_;

  uint64_t last_batch_;
  uint64_t committed_;
  std::vector<storage::JournalEntry> waiting_;
  bool committing_ = false;
  Clock::time_point retry_at_;
  std::string last_failure_;
  std::deque<std::pair<uint64_t, Action>> held_;
  bool releasing_ = false;

  absl::flat_hash_set<ChunkPos> fetching_;
  std::optional<PendingSave> pending_save_;
  Tally saves_;
  Tally commits_;
  bool files_held_ = false;
  size_t jobs_ = 0;
  Action stopped_;
};

}  // namespace busbar::host
