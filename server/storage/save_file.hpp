#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <mutex>
#include <string>
#include <utility>

#include "server/simulation/world_image.hpp"
#include "server/storage/database.hpp"
#include "server/storage/receipts.hpp"

namespace busbar::storage {

struct SavedHeader {
  WorldHeader header;
  uint32_t rules_version = 0;
  std::vector<Receipt> receipts;
};

// One moment of one world, by chunk.
class SaveFile {
 public:
  static Result<SaveFile> open(const std::string& path, Access access, size_t max_unpacked_bytes);

  Result<SavedHeader> read_header();

  // Every chunk that it holds, with its image only if that has replaced a damaged summary.
  Result<UnloadedChunks> read_summaries(const Content& content);

  // Damage fails as `malformed`.
  Result<ChunkImage> read_chunk(const Content& content, ChunkPos chunk);

  // The same by a connection of its own, so that another thread can do it during a `write`. The
  // chunks must not be among those that are being written, nor the file be in memory.
  [[nodiscard]] std::vector<Result<ChunkImage>> read_beside_writes(
      const Content& content, std::span<const ChunkPos> chunks);
  // Where a page is damaged, it and all before it are left out, and `damage` tells why.
  Result<SavedHistory> read_history(const Content& content, std::string& damage);

  // One transaction. It writes only the chunks that differ, and of those the sections that do.
  Result<> write(const WorldImage& image, std::span<const Receipt> receipts = {});

  // One transaction. It checks each chunk under the names that it has, and writes it again under
  // those of the header's content. The summaries must be read afresh after it.
  Result<> rename_types(const Content& old_content, const WorldHeader& header,
                        std::span<const Receipt> receipts);

  Database& database() { return database_; }

 private:
  SaveFile(Database database, size_t max_unpacked_bytes)
      : database_(std::move(database)), max_unpacked_bytes_(max_unpacked_bytes) {}

  Result<ChunkImage> read_chunk(Database& database, const Content& content, ChunkPos chunk);
  [[nodiscard]] std::optional<uint64_t> digest_of(ChunkPos chunk) const;
  void set_digest(ChunkPos chunk, uint64_t digest);
  // What `read(message)` makes of the header.
  template <typename T>
  Result<T> parse_header(Result<T> (*read)(format::Reader));
  void write_history(SQLite::Database& connection, const WorldImage& image) const;
  Result<ChunkImage> decode_rows(SQLite::Database& connection, const Content& content,
                                 ChunkPos chunk) const;
  // It checks them against the digest too.
  Result<ChunkImage> read_rows(SQLite::Database& connection, const Content& content,
                               ChunkPos chunk) const;

  Database database_;
  size_t max_unpacked_bytes_;
  absl::btree_set<ChunkPos> stored_;  // The header lists them, so that none can vanish unnoticed.
  absl::flat_hash_map<int64_t, std::weak_ptr<const HistoryPage>> pages_;  // As they are on disk.
  std::unique_ptr<std::mutex> digests_mutex_ = std::make_unique<std::mutex>();
  absl::flat_hash_map<ChunkPos, uint64_t> digests_;  // Of chunks believed to be whole on disk.
};

}  // namespace busbar::storage
