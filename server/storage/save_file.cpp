#include "server/storage/save_file.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>

#include "server/codec/blob.hpp"
#include "server/format/chunk.hpp"
#include "server/format/header.hpp"
#include "server/format/history.hpp"

namespace busbar::storage {
namespace {

using codec::BlobKind;
using format::serialize;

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
  return fail(result.error().code, fmt::format("{} is damaged: {}", part, result.error().message));
}

// What `read(message, arguments...)` makes of the blob in a column.
template <typename Read, typename... Arguments>
auto read_blob(BlobKind kind, const SQLite::Column& column, size_t max_unpacked_bytes,
               const Read& read, const Arguments&... arguments)
    -> decltype(format::parse({}, read, arguments...)) {
  const std::string message = TRY(unseal(kind, bytes_of(column), max_unpacked_bytes));
  return format::parse(message, read, arguments...);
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
      bind_bytes(
          put_section_, 4,
          seal(BlobKind::section, serialize(format::write_section, content, chunk.position, slot)));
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
               seal(BlobKind::summary,
                    serialize(format::write_summary, content, chunk.position, summary)));
    bind_bytes(put_chunk_, 4,
               seal(BlobKind::amounts, serialize(format::write_amounts, content, chunk)));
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

void write_saved_header(format::Writer& out, const WorldHeader& header,
                        std::span<const Receipt> receipts,
                        const absl::btree_set<ChunkPos>& stored) {
  format::write_header(out, header);
  out.messages(format::field::header::receipts, write_receipt, receipts);
  std::vector<int64_t> coordinates;
  for (const auto [x, z] : stored) coordinates.insert(coordinates.end(), {x, z});
  out.signed_numbers(format::field::header::stored_chunks, coordinates);
}

Result<SavedHeader> read_saved_header(format::Reader in) {
  SavedHeader saved{TRY(format::read_header(in)),
                    static_cast<uint32_t>(in.number(format::field::header::rules_version))};
  std::ranges::transform(in.messages(format::field::header::receipts),
                         std::back_inserter(saved.receipts), read_receipt);
  return saved;
}

Result<std::vector<ChunkPos>> read_stored_chunks(format::Reader header) {
  const std::vector<int64_t> numbers = header.signed_numbers(format::field::header::stored_chunks);
  std::vector<ChunkPos> chunks;
  for (size_t i = 0; i + 1 < numbers.size(); i += 2)
    chunks.push_back({static_cast<int32_t>(numbers[i]), static_cast<int32_t>(numbers[i + 1])});
  return chunks;
}

void write_header(SQLite::Database& connection, const WorldHeader& header,
                  std::span<const Receipt> receipts, const absl::btree_set<ChunkPos>& stored) {
  SQLite::Statement put(connection, "REPLACE INTO header VALUES (1, ?)");
  bind_bytes(put, 1,
             seal(BlobKind::header, serialize(write_saved_header, header, receipts, stored)));
  put.exec();
}

}  // namespace

Result<SaveFile> SaveFile::open(const std::string& path, Access access, size_t max_unpacked_bytes) {
  return SaveFile(TRY(Database::open(path, access, save_migrations)), max_unpacked_bytes);
}

template <typename T>
Result<T> SaveFile::parse_header(Result<T> (*read)(format::Reader)) {
  return database_.use([&](SQLite::Database& connection) -> Result<T> {
    const std::string part = database_.path() + ": the header";
    SQLite::Statement row(connection, "SELECT data FROM header");
    if (!row.executeStep()) return format::malformed(part + " is missing");
    return within(part, read_blob(BlobKind::header, row.getColumn(0), max_unpacked_bytes_, read));
  });
}

Result<SavedHeader> SaveFile::read_header() { return parse_header(read_saved_header); }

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
      if (auto summary = read_blob(BlobKind::summary, row.getColumn(2), max_unpacked_bytes_,
                                   format::read_summary, content, chunk)) {
        set_digest(chunk, summary->digest);
        unloaded[chunk].summary = *std::move(summary);
      } else {
        without_summary.push_back(chunk);
      }
    }
    return {};
  }));
  for (const ChunkPos chunk : TRY(parse_header(read_stored_chunks))) {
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
  if (!row.executeStep()) return format::malformed("its amounts are missing");
  constexpr std::string_view part = "its record of amounts";
  const std::string amounts =
      TRY(within(part, unseal(BlobKind::amounts, bytes_of(row.getColumn(0)), max_unpacked_bytes_)));

  SQLite::Statement blocks(connection,
                           "SELECT blocks FROM sections WHERE x = ? AND z = ? AND y = ?");
  bind_chunk(blocks, chunk);
  std::vector<SectionSlot> sections;
  for (const Position origin :
       TRY(within(part, format::parse(amounts, format::read_section_origins, chunk)))) {
    const std::string name = fmt::format("its section at y {}", origin.y);
    blocks.bind(3, origin.y);
    if (!blocks.executeStep()) return format::malformed(name + " is missing");
    sections.push_back(
        TRY(within(name, read_blob(BlobKind::section, blocks.getColumn(0), max_unpacked_bytes_,
                                   format::read_section, content, origin))));
    blocks.reset();
  }
  return within(part,
                format::parse(amounts, format::read_amounts, content, chunk, std::move(sections)));
}

Result<ChunkImage> SaveFile::read_rows(SQLite::Database& connection, const Content& content,
                                       ChunkPos chunk) const {
  ChunkImage image = TRY(decode_rows(connection, content, chunk));
  const std::optional<uint64_t> digest = digest_of(chunk);
  if (digest && *digest != summarize(content, image).digest) {
    return format::malformed("its parts are from different saves");
  }
  return image;
}

Result<SavedHistory> SaveFile::read_history(const Content& content, std::string& damage) {
  return database_.use([&](SQLite::Database& connection) -> Result<SavedHistory> {
    SavedHistory history;
    SQLite::Statement row(connection, "SELECT first, page FROM logbook ORDER BY first");
    while (row.executeStep()) {
      Result<HistoryPage> page = read_blob(BlobKind::history, row.getColumn(1), max_unpacked_bytes_,
                                           format::read_history_page, content);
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
    bind_bytes(put, 2,
               seal(BlobKind::history,
                    serialize(format::write_history_page, *image.header.content, *page)));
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
