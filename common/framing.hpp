#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/error.hpp"

namespace busbar {

inline constexpr uint32_t protocol_version = 1;
inline constexpr uint16_t default_port = 7420;

// A frame is a big-endian 32-bit length and then that many bytes.
void append_frame_header(std::string& out, size_t payload_bytes);

template <typename Message>
void append_frame(std::string& out, const Message& message) {
  append_frame_header(out, message.ByteSizeLong());
  message.AppendToString(&out);
}

// Cuts a stream of bytes into frames.
class FrameReader {
 public:
  explicit FrameReader(size_t max_frame_bytes) : max_frame_bytes_(max_frame_bytes) {}

  void set_limit(size_t max_frame_bytes) { max_frame_bytes_ = max_frame_bytes; }
  void feed(std::string_view bytes);

  // The next whole frame, if it has arrived. It lasts until the next `feed`. An oversized frame
  // fails as soon as its header is in.
  Result<std::optional<std::string_view>> next();

 private:
  size_t max_frame_bytes_;
  std::string buffer_;
  size_t consumed_ = 0;
};

}  // namespace busbar
