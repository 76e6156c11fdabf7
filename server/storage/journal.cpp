#include "server/storage/journal.hpp"

#include <fmt/core.h>

#include "server/codec/batch.hpp"
#include "server/codec/blob.hpp"

namespace busbar::storage {
namespace {

constexpr std::string_view journal_migrations[] = {
#include "journal_migrations.inc"
};

void write_receipt_effect(format::Writer& out, const Receipt& receipt) {
  out.message(format::field::effect::receipt, write_receipt, receipt);
}

void write_journal_entry(format::Writer& out, const JournalEntry& entry) {
  codec::write_batch(out, entry.batch);
  out.messages(format::field::batch::effects, write_receipt_effect, entry.receipts);
}

Result<JournalEntry> read_journal_entry(format::Reader in, const Content& content,
                                        uint64_t number) {
  if (in.number(format::field::batch::number) != number) return format::malformed("it is missing");
  JournalEntry entry{TRY(codec::read_batch(in, content))};
  for (const format::Reader effect : in.messages(format::field::batch::effects)) {
    if (const auto receipt = effect.optional_message(format::field::effect::receipt))
      entry.receipts.push_back(read_receipt(*receipt));
  }
  return entry;
}

}  // namespace

std::string seal_batch(const JournalEntry& entry) {
  return seal(codec::BlobKind::batch, format::serialize(write_journal_entry, entry));
}

Result<JournalEntry> unseal_batch(const Content& content, uint64_t number, std::string_view blob,
                                  size_t max_unpacked_bytes) {
  const std::string message = TRY(unseal(codec::BlobKind::batch, blob, max_unpacked_bytes));
  return format::parse(message, read_journal_entry, content, number);
}

Result<Journal> Journal::open(const std::string& path, Access access, size_t max_unpacked_bytes) {
  return Journal(TRY(Database::open(path, access, journal_migrations)), max_unpacked_bytes);
}

Result<> Journal::append(std::span<const JournalEntry> entries) {
  return database_.commit([&](SQLite::Database& connection) {
    SQLite::Statement put(connection, "REPLACE INTO batches VALUES (?, ?)");
    for (const JournalEntry& entry : entries) {
      put.bind(1, static_cast<int64_t>(entry.batch.number));
      bind_bytes(put, 2, seal_batch(entry));
      run(put);
    }
  });
}

Result<std::vector<JournalEntry>> Journal::read_after(const Content& content, uint64_t last_saved) {
  return database_.use([&](SQLite::Database& connection) -> Result<std::vector<JournalEntry>> {
    SQLite::Statement row(connection, "SELECT data FROM batches WHERE number > ? ORDER BY number");
    row.bind(1, static_cast<int64_t>(last_saved));
    std::vector<JournalEntry> batches;
    for (uint64_t number = last_saved + 1; row.executeStep(); ++number) {
      auto batch = unseal_batch(content, number, bytes_of(row.getColumn(0)), max_unpacked_bytes_);
      if (!batch) {
        return fail(batch.error().code,
                    fmt::format("{}: batch {} cannot be read: {}", database_.path(), number,
                                batch.error().message));
      }
      batches.push_back(*std::move(batch));
    }
    return batches;
  });
}

Result<> Journal::trim(uint64_t last_saved) {
  return database_.commit([&](SQLite::Database& connection) {
    SQLite::Statement drop(connection, "DELETE FROM batches WHERE number <= ?");
    drop.bind(1, static_cast<int64_t>(last_saved));
    drop.exec();
  });
}

}  // namespace busbar::storage
