#include "common/framing.hpp"

#include <fmt/core.h>

namespace busbar {
namespace {

constexpr size_t header_bytes = 4;

}  // namespace

void append_frame_header(std::string& out, size_t payload_bytes) {
  for (const int shift : {24, 16, 8, 0}) out.push_back(static_cast<char>(payload_bytes >> shift));
}

void FrameReader::feed(std::string_view bytes) {
  buffer_.erase(0, consumed_);
  consumed_ = 0;
  buffer_.append(bytes);
}

Result<std::optional<std::string_view>> FrameReader::next() {
  const std::string_view unread = std::string_view(buffer_).substr(consumed_);
  if (unread.size() < header_bytes) return std::nullopt;

  size_t length = 0;
  for (const char byte : unread.substr(0, header_bytes)) {
    length = length << 8 | static_cast<uint8_t>(byte);
  }
  if (length > max_frame_bytes_) {
    return fail(ErrorCode::too_large, fmt::format("a frame of {} bytes is over the limit of {}",
                                                  length, max_frame_bytes_));
  }
  if (unread.size() < header_bytes + length) return std::nullopt;
  consumed_ += header_bytes + length;
  return unread.substr(header_bytes, length);
}

}  // namespace busbar
