// A snapshot from a stranger: read, loaded and run.
//
// The input is tried as it is. Its first byte then picks a kind of snapshot and a content, and the
// rest changes a valid message, which gets a good checksum so that it reaches the parser.

#include "tests/format/hostile.hpp"
#include "tests/fuzz/sample.hpp"

namespace busbar::fuzz {
namespace {

using format::SnapshotKind;

// Each three bytes are an offset and what to put there. Those after a zero offset are appended.
std::string patched(std::string message, std::string_view input) {
  for (; input.size() >= 3; input.remove_prefix(3)) {
    const size_t offset = static_cast<uint8_t>(input[0]) << 8 | static_cast<uint8_t>(input[1]);
    if (offset == 0) return message.append(input.substr(2));
    message[offset % message.size()] = input[2];
  }
  return message;
}

bool read_changed(uint8_t choice, std::string_view input) {
  static const std::string world = sample_message(SnapshotKind::world);
  static const std::string chunk = sample_message(SnapshotKind::chunk);
  const bool is_world = (choice & 1) == 0;
  const auto faults = read_and_work(is_world ? SnapshotKind::world : SnapshotKind::chunk,
                                    patched(is_world ? world : chunk, input),
                                    (choice & 2) == 0 ? Content() : *sample_content());
  if (faults && !faults->empty()) require(false, faults->front().c_str());
  return faults.has_value();
}

}  // namespace
}  // namespace busbar::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace busbar::fuzz;
  static const bool reads = read_changed(0, "") && read_changed(3, "");
  require(reads, "the unchanged snapshots must be read");

  std::ignore = busbar::format::read_world({data, size}, {});
  std::ignore = busbar::format::read_chunk({data, size}, {});
  if (size > 0) read_changed(data[0], {data + 1, size - 1});
  return 0;
}
