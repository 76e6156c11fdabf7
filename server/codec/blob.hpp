#pragma once

// The envelope of all that is saved: a kind, a version, a checksum, and a compressed message.

#include <cstdint>
#include <string>
#include <string_view>

#include "common/error.hpp"

namespace busbar::codec {

enum class BlobKind : uint8_t { header = 1, section, amounts, summary, batch, history, blueprint };

std::string seal(BlobKind kind, std::string_view message, uint8_t version = 1);

// The message. A blob of a later version fails as `unsupported`, any other as `malformed` or
// `too_large`.
Result<std::string> unseal(BlobKind kind, std::string_view blob, size_t max_unpacked_bytes);

}  // namespace busbar::codec
