#include "server/codec/blob.hpp"

#include <fmt/core.h>
#include <xxhash.h>
#include <zstd.h>

#include <cstring>

#include "server/format/message.hpp"

namespace busbar::codec {
namespace {

using format::malformed;

constexpr size_t checksum_bytes = sizeof(XXH64_canonical_t);
constexpr size_t envelope_bytes = checksum_bytes + 2;
constexpr int compression_level = 1;

constexpr int newest_version(BlobKind kind) { return kind == BlobKind::blueprint ? 2 : 1; }

// Of all that follows it in the blob.
XXH64_canonical_t checksum_of(std::string_view blob) {
  XXH64_canonical_t checksum;
  XXH64_canonicalFromHash(&checksum,
                          XXH3_64bits(blob.data() + checksum_bytes, blob.size() - checksum_bytes));
  return checksum;
}

}  // namespace

std::string seal(BlobKind kind, std::string_view message, uint8_t version) {
  std::string blob(envelope_bytes + ZSTD_compressBound(message.size()), '\0');
  blob[checksum_bytes] = static_cast<char>(kind);
  blob[checksum_bytes + 1] = static_cast<char>(version);
  blob.resize(envelope_bytes + ZSTD_compress(&blob[envelope_bytes], blob.size() - envelope_bytes,
                                             message.data(), message.size(), compression_level));
  std::memcpy(blob.data(), checksum_of(blob).digest, checksum_bytes);
  return blob;
}

Result<std::string> unseal(BlobKind kind, std::string_view blob, size_t max_unpacked_bytes) {
  if (blob.size() < envelope_bytes ||
      std::memcmp(blob.data(), checksum_of(blob).digest, checksum_bytes) != 0) {
    return malformed("its checksum is wrong");
  }
  if (blob[checksum_bytes] != static_cast<char>(kind)) return malformed("it is of the wrong kind");
  if (static_cast<uint8_t>(blob[checksum_bytes + 1]) > newest_version(kind)) {
    return fail(ErrorCode::unsupported, "it was written by a newer version of Busbar");
  }

  const std::string_view packed = blob.substr(envelope_bytes);
  const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size >= ZSTD_CONTENTSIZE_ERROR) return malformed("it is not compressed with a known size");
  if (size > max_unpacked_bytes) {
    return fail(ErrorCode::too_large,
                fmt::format("it unpacks to {} bytes, over the limit unpacked_bytes, {}", size,
                            max_unpacked_bytes));
  }
  std::string message(size, '\0');
  if (ZSTD_decompress(message.data(), size, packed.data(), packed.size()) != size)
    return malformed("it cannot be unpacked");
  return message;
}

}  // namespace busbar::codec
