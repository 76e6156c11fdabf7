#include "server/format/envelope.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <cstring>

#include "server/format/message.hpp"

namespace busbar::format {
namespace {

// As in PNG, its first and last bytes tell it from text, and show if it was copied as text.
constexpr std::string_view magic{
    "\x89"
    "Busbar\n"};

// No later version may move these, or it could not be told from damage.
constexpr size_t length_offset = magic.size();
constexpr size_t checksum_offset = length_offset + 8;
constexpr size_t kind_offset = checksum_offset + 8;
constexpr size_t version_offset = kind_offset + 1;
constexpr size_t message_offset = version_offset + 1;

// Both are big-endian.
void put_number(std::string& snapshot, size_t offset, uint64_t number) {
  XXH64_canonical_t bytes;
  XXH64_canonicalFromHash(&bytes, number);
  std::memcpy(&snapshot[offset], &bytes, sizeof bytes);
}

uint64_t number_at(std::string_view snapshot, size_t offset) {
  XXH64_canonical_t bytes;
  std::memcpy(&bytes, &snapshot[offset], sizeof bytes);
  return XXH64_hashFromCanonical(&bytes);
}

// It leaves out the length, so that a damaged length is not taken for a cut.
uint64_t checksum_of(std::string_view snapshot) {
  return XXH3_64bits(&snapshot[kind_offset], snapshot.size() - kind_offset);
}

Result<> check_whole(std::string_view snapshot) {
  if (!magic.starts_with(snapshot.substr(0, magic.size())))
    return invalid("that is not a Busbar snapshot");
  if (snapshot.size() < message_offset)
    return malformed(fmt::format("the snapshot is cut short: it has {} bytes", snapshot.size()));

  const uint64_t length = number_at(snapshot, length_offset);
  const bool adds_up = number_at(snapshot, checksum_offset) == checksum_of(snapshot);
  if (!adds_up && snapshot.size() < length) {
    return malformed(fmt::format("the snapshot is cut short: it has {} of its {} bytes",
                                 snapshot.size(), length));
  }
  if (snapshot.size() != length)
    return damaged_snapshot(fmt::format("it has {} bytes, not {}", snapshot.size(), length));
  if (!adds_up) return damaged_snapshot("its checksum is wrong");
  return {};
}

void write_padding(Writer& out, size_t bytes) {
  out.text(field::snapshot::padding, std::string(bytes, '\0'));
}

}  // namespace

std::string seal_snapshot(SnapshotKind kind, std::string message, uint64_t blocks,
                          uint8_t version) {
  std::string snapshot = std::move(message.insert(0, message_offset, '\0'));
  if (const uint64_t most = max_blocks_in(snapshot.size()); blocks > most) {
    constexpr uint64_t blocks_a_byte = max_blocks_in(1) - max_blocks_in(0);
    snapshot += serialize(write_padding, static_cast<size_t>((blocks - most) / blocks_a_byte + 1));
  }
  snapshot.replace(0, magic.size(), magic);
  snapshot[kind_offset] = static_cast<char>(kind);
  snapshot[version_offset] = static_cast<char>(version);
  put_number(snapshot, length_offset, snapshot.size());
  put_number(snapshot, checksum_offset, checksum_of(snapshot));
  return snapshot;
}

Result<std::string_view> unseal_snapshot(SnapshotKind kind, std::string_view snapshot) {
  TRY(check_whole(snapshot));
  if (const auto version = static_cast<uint8_t>(snapshot[version_offset]);
      version > snapshot_version) {
    return fail(ErrorCode::unsupported,
                fmt::format("the snapshot is from a newer version of Busbar: its format is {}, and "
                            "this version reads up to {}",
                            version, snapshot_version));
  }
  if (snapshot[kind_offset] != static_cast<char>(kind)) {
    return invalid(fmt::format("that is not the snapshot of a {}",
                               kind == SnapshotKind::world ? "world" : "chunk"));
  }
  return snapshot.substr(message_offset);
}

std::unexpected<Error> damaged_snapshot(std::string_view why) {
  return malformed(fmt::format("the snapshot is damaged: {}", why));
}

}  // namespace busbar::format
