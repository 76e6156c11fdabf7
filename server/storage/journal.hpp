#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "server/simulation/batch.hpp"
#include "server/storage/database.hpp"
#include "server/storage/receipts.hpp"

namespace busbar::storage {

// A batch, and the receipts of the requests that made it. They are durable together or not at all.
struct JournalEntry {
  Batch batch;
  std::vector<Receipt> receipts;
};

std::string seal_batch(const JournalEntry& entry);
// Fails unless it has that number.
Result<JournalEntry> unseal_batch(const Content& content, uint64_t number, std::string_view blob,
                                  size_t max_unpacked_bytes);

// The batches of one world since its last save.
class Journal {
 public:
  static Result<Journal> open(const std::string& path, Access access, size_t max_unpacked_bytes);

  // One transaction. After a failure the same batches can be given again.
  Result<> append(std::span<const JournalEntry> entries);

  // Fails if one is damaged or missing.
  Result<std::vector<JournalEntry>> read_after(const Content& content, uint64_t last_saved);

  Result<> trim(uint64_t last_saved);

  Database& database() { return database_; }

 private:
  Journal(Database database, size_t max_unpacked_bytes)
      : database_(std::move(database)), max_unpacked_bytes_(max_unpacked_bytes) {}

  Database database_;
  size_t max_unpacked_bytes_;
};

}  // namespace busbar::storage
