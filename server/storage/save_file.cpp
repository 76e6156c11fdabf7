#include "server/storage/save_file.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>

#include "server/codec/blob.hpp"
#include "server/codec/chunk.hpp"
#include "server/codec/header.hpp"
#include "server/codec/placements.hpp"

namespace busbar::storage {
namespace {

using codec::BlobKind;

constexpr std::string_view save_migrations[] = {
#include "save_migrations.inc"
};

// Stands in for the digest of a chunk whose summary is lost: anything but that of an empty one.
constexpr uint64_t unknown_digest = 1;

void bind_chunk(SQLite::Statement& statement, ChunkPos chunk) {
  statement.bind(1, chunk.x);
  statement.bind(2, chunk.z);
}

template <typename T>
Result<T> within(std::string_view part, Result<T> result) {
  if (result) return result;
  const Error& error = result.error();
  return fail(error.code == ErrorCode::invalid ? ErrorCode::malformed : error.code,
              fmt::format("{} is damaged: {}", part, error.message));
}

class ChunkWriter {
 public:
  ChunkWriter(SQLite::Database& connection, const WorldImage& image)
      : image_(image),
        put_chunk_(connection, "REPLACE INTO chunks VALUES (?, ?, ?, ?)"),
        drop_chunk_(connection, "DELETE FROM chunks WHERE x = ? AND z = ?"),
        put_section_(connection, "REPLACE INTO sections VALUES (?, ?, ?, ?)"),
        drop_sections_(connection,
                       "DELETE FROM sections WHERE x = ? AND z = ? AND y > ? AND y < ?") {}

  void write(const ChunkImage& chunk, const ChunkSummary& summary) {
    const Content& content = *image_.header.content;
    int64_t below = INT64_MIN;
    for (const SectionSlot& slot : chunk.sections) {
      drop_sections_between(chunk.position, std::exchange(below, slot.y), slot.y);
      if (slot.written_in <= image_.saved_epoch) continue;
      bind_chunk(put_section_, chunk.position);
      put_section_.bind(3, slot.y);
      bind_bytes(put_section_, 4,
                 seal(BlobKind::section, codec::encode_section(content, chunk.position, slot)));
      run(put_section_);
    }
    drop_sections_between(chunk.position, below, INT64_MAX);

    if (chunk.sections.empty()) {
      bind_chunk(drop_chunk_, chunk.position);
      run(drop_chunk_);
      return;
    }
    bind_chunk(put_chunk_, chunk.position);
    bind_bytes(put_chunk_, 3,
               seal(BlobKind::summary, codec::encode_summary(content, chunk.position, summary)));
    bind_bytes(put_chunk_, 4, seal(BlobKind::amounts, codec::encode_amounts(content, chunk)));
    run(put_chunk_);
  }

 private:
  void drop_sections_between(ChunkPos chunk, int64_t below, int64_t above) {
    bind_chunk(drop_sections_, chunk);
    drop_sections_.bind(3, below);
    drop_sections_.bind(4, above);
    run(drop_sections_);
  }

  const WorldImage& image_;
  SQLite::Statement put_chunk_;
  SQLite::Statement drop_chunk_;
  SQLite::Statement put_section_;
  SQLite::Statement drop_sections_;
};

Result<ChunkSummary> read_summary(const Content& content, ChunkPos chunk,
                                  const SQLite::Column& column, size_t max_unpacked_bytes) {
  save::v1::Summary message;
  TRY(unseal(BlobKind::summary, bytes_of(column), max_unpacked_bytes, message));
  return codec::decode_summary(content, chunk, message);
}

void write_header(SQLite::Database& connection, const WorldHeader& header,
                  std::span<const Receipt> receipts, const absl::btree_set<ChunkPos>& stored) {
  save::v1::Header message = codec::encode_header(header);
  for (const Receipt& receipt : receipts) encode_receipt(receipt, *message.add_receipts());
  for (const ChunkPos chunk : stored) {
    message.add_stored_chunks(chunk.x);
    message.add_stored_chunks(chunk.z);
  }
  SQLite::Statement put(connection, "REPLACE INTO header VALUES (1, ?)");
  bind_bytes(put, 1, seal(BlobKind::header, message));
  put.exec();
}

}  // namespace

Result<SaveFile> SaveFile::open(const std::string& path, Access access, size_t max_unpacked_bytes) {
  return SaveFile(TRY(Database::open(path, access, save_migrations)), max_unpacked_bytes);
}

Result<save::v1::Header> SaveFile::read_header_blob() {
  return database_.use([&](SQLite::Database& connection) -> Result<save::v1::Header> {
    const std::string part = database_.path() + ": the header";
    SQLite::Statement row(connection, "SELECT data FROM header");
    if (!row.executeStep()) return codec::malformed(part + " is missing");
    save::v1::Header message;
    TRY(within(part,
               unseal(BlobKind::header, bytes_of(row.getColumn(0)), max_unpacked_bytes_, message)));
    return message;
  });
}

Result<SavedHeader> SaveFile::read_header() {
  const save::v1::Header message = TRY(read_header_blob());
  SavedHeader saved{TRY(within(database_.path() + ": the header", codec::decode_header(message))),
                    message.rules_version()};
  std::ranges::transform(message.receipts(), std::back_inserter(saved.receipts), decode_receipt);
  return saved;
}

Result<UnloadedChunks> SaveFile::read_summaries(const Content& content) {
  UnloadedChunks unloaded;
  std::vector<ChunkPos> without_summary;
  stored_.clear();
  TRY(database_.use([&](SQLite::Database& connection) -> Result<> {
    // Either table can reveal a chunk, so that one that has lost a row is not taken for empty.
    SQLite::Statement row(connection,
                          "SELECT x, z, summary FROM (SELECT x, z FROM chunks UNION SELECT x, z "
                          "FROM sections) LEFT JOIN chunks USING (x, z)");
    while (row.executeStep()) {
      const ChunkPos chunk{row.getColumn(0).getInt(), row.getColumn(1).getInt()};
      if (!inside_world(chunk)) continue;
      stored_.insert(chunk);
      if (auto summary = read_summary(content, chunk, row.getColumn(2), max_unpacked_bytes_)) {
        set_digest(chunk, summary->digest);
        unloaded[chunk].summary = *std::move(summary);
      } else {
        without_summary.push_back(chunk);
      }
    }
    return {};
  }));
  const save::v1::Header header = TRY(read_header_blob());
  for (int i = 0; i + 1 < header.stored_chunks_size(); i += 2) {
    const ChunkPos chunk{header.stored_chunks(i), header.stored_chunks(i + 1)};
    if (inside_world(chunk) && stored_.insert(chunk).second) without_summary.push_back(chunk);
  }
  for (const ChunkPos chunk : without_summary) {
    const Result<ChunkImage> image = read_chunk(content, chunk);
    if (!image && image.error().code == ErrorCode::unavailable)
      return std::unexpected(image.error());
    if (image) {
      // As if it had just unloaded, so that the next save writes its summary again.
      unloaded[chunk] = {summarize(content, *image), std::make_shared<ChunkImage>(*image), 1};
    } else {
      unloaded[chunk].summary.digest = unknown_digest;
    }
  }
  return unloaded;
}

std::optional<uint64_t> SaveFile::digest_of(ChunkPos chunk) const {
  const std::scoped_lock lock(*digests_mutex_);
  const auto found = digests_.find(chunk);
  return found != digests_.end() ? std::optional(found->second) : std::nullopt;
}

void SaveFile::set_digest(ChunkPos chunk, uint64_t digest) {
  const std::scoped_lock lock(*digests_mutex_);
  if (digest == 0) {
    digests_.erase(chunk);
  } else {
    digests_[chunk] = digest;
  }
}

Result<ChunkImage> SaveFile::read_chunk(const Content& content, ChunkPos chunk) {
  return read_chunk(database_, content, chunk);
}

std::vector<Result<ChunkImage>> SaveFile::read_beside_writes(const Content& content,
                                                             std::span<const ChunkPos> chunks) {
  Result<Database> reader = Database::open(database_.path(), Access::read, save_migrations);
  std::vector<Result<ChunkImage>> images;
  for (const ChunkPos chunk : chunks)
    images.push_back(reader ? read_chunk(*reader, content, chunk)
                            : std::unexpected(reader.error()));
  return images;
}

Result<ChunkImage> SaveFile::read_chunk(Database& database, const Content& content,
                                        ChunkPos chunk) {
  auto image = database.use(
      [&](SQLite::Database& connection) { return read_rows(connection, content, chunk); });
  if (!image) set_digest(chunk, 0);
  return image;
}

Result<ChunkImage> SaveFile::decode_rows(SQLite::Database& connection, const Content& content,
                                         ChunkPos chunk) const {
  SQLite::Statement row(connection, "SELECT amounts FROM chunks WHERE x = ? AND z = ?");
  bind_chunk(row, chunk);
  if (!row.executeStep()) return codec::malformed("its amounts are missing");
  save::v1::Amounts amounts;
  constexpr std::string_view part = "its record of amounts";
  TRY(within(part,
             unseal(BlobKind::amounts, bytes_of(row.getColumn(0)), max_unpacked_bytes_, amounts)));
  ChunkImage image = TRY(within(part, codec::decode_amounts(content, chunk, amounts)));

  SQLite::Statement blocks(connection,
                           "SELECT blocks FROM sections WHERE x = ? AND z = ? AND y = ?");
  bind_chunk(blocks, chunk);
  for (SectionSlot& slot : image.sections) {
    const std::string name = fmt::format("its section at y {}", slot.y);
    blocks.bind(3, slot.y);
    if (!blocks.executeStep()) return codec::malformed(name + " is missing");
    save::v1::Section section;
    TRY(within(name, unseal(BlobKind::section, bytes_of(blocks.getColumn(0)), max_unpacked_bytes_,
                            section)));
    slot = TRY(within(name, codec::decode_section(content, origin_of(chunk, slot), section)));
    blocks.reset();
  }
  return image;
}

Result<ChunkImage> SaveFile::read_rows(SQLite::Database& connection, const Content& content,
                                       ChunkPos chunk) const {
  ChunkImage image = TRY(decode_rows(connection, content, chunk));
  const std::optional<uint64_t> digest = digest_of(chunk);
  if (digest && *digest != summarize(content, image).digest) {
    return codec::malformed("its parts are from different saves");
  }
  return image;
}

Result<SavedHistory> SaveFile::read_history(const Content& content, std::string& damage) {
  return database_.use([&](SQLite::Database& connection) -> Result<SavedHistory> {
    SavedHistory history;
    SQLite::Statement row(connection, "SELECT first, page FROM logbook ORDER BY first");
    while (row.executeStep()) {
      save::v1::HistoryPage message;
      const Result<> read =
          unseal(BlobKind::history, bytes_of(row.getColumn(1)), max_unpacked_bytes_, message);
      Result<HistoryPage> page =
          read ? codec::decode_page(content, message) : std::unexpected(read.error());
      if (page && !history.pages.empty() &&
          history.pages.back()->back().number + 1 != page->front().number) {
        history = {};
        damage = "a page is missing";
      }
      if (page) {
        pages_[row.getColumn(0).getInt64()] =
            history.pages.emplace_back(std::make_shared<const HistoryPage>(*std::move(page)));
      } else {
        history = {};
        damage = page.error().message;
      }
      history.last_number = row.getColumn(0).getInt64();
    }
    return history;
  });
}

// A page that changes is replaced by another, so it is enough to compare their addresses.
void SaveFile::write_history(SQLite::Database& connection, const WorldImage& image) const {
  absl::flat_hash_set<int64_t> stale;
  SQLite::Statement row(connection, "SELECT first FROM logbook");
  while (row.executeStep()) stale.insert(row.getColumn(0).getInt64());

  SQLite::Statement put(connection, "REPLACE INTO logbook VALUES (?, ?)");
  for (const auto& page : image.history) {
    const auto first = static_cast<int64_t>(page->front().number);
    if (stale.erase(first) > 0 && pages_.contains(first) && pages_.at(first).lock() == page)
      continue;
    put.bind(1, first);
    bind_bytes(put, 2, seal(BlobKind::history, codec::encode_page(*image.header.content, *page)));
    run(put);
  }
  SQLite::Statement drop(connection, "DELETE FROM logbook WHERE first = ?");
  for (const int64_t first : stale) {
    drop.bind(1, first);
    run(drop);
  }
}

Result<> SaveFile::write(const WorldImage& image, std::span<const Receipt> receipts) {
  std::vector<std::pair<ChunkPos, uint64_t>> written;
  absl::btree_set<ChunkPos> stored = stored_;
  TRY(database_.commit([&](SQLite::Database& connection) {
    ChunkWriter writer(connection, image);
    for (const auto& chunk : image.chunks) {
      const ChunkSummary summary = summarize(*image.header.content, *chunk);
      if (digest_of(chunk->position) == summary.digest) continue;
      if (chunk->sections.empty()) {
        stored.erase(chunk->position);
      } else {
        stored.insert(chunk->position);
      }
      writer.write(*chunk, summary);
      written.emplace_back(chunk->position, summary.digest);
    }
    write_history(connection, image);
    write_header(connection, image.header, receipts, stored);
  }));
  stored_ = std::move(stored);
  for (const auto& [chunk, digest] : written) set_digest(chunk, digest);
  pages_.clear();
  for (const auto& page : image.history) pages_[static_cast<int64_t>(page->front().number)] = page;
  return {};
}

// The new content knows the old names as aliases, so reading under it renames. A damaged chunk
// stays as it is.
Result<> SaveFile::rename_types(const Content& old_content, const WorldHeader& header,
                                std::span<const Receipt> receipts) {
  std::string damage;
  const WorldImage image{header, TRY(read_history(*header.content, damage)).pages};
  pages_.clear();
  return database_.commit([&](SQLite::Database& connection) {
    ChunkWriter writer(connection, image);
    for (const ChunkPos position : stored_) {
      if (!digest_of(position) || !read_rows(connection, old_content, position)) continue;
      ChunkImage chunk = decode_rows(connection, *header.content, position).value();
      for (SectionSlot& slot : chunk.sections) slot.written_in = image.saved_epoch + 1;
      writer.write(chunk, summarize(*header.content, chunk));
    }
    write_history(connection, image);
    write_header(connection, header, receipts, stored_);
  });
}

}  // namespace busbar::storage
