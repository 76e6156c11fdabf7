#include "server/net/replication/publication.hpp"

#include <google/protobuf/io/coded_stream.h>

#include <array>

#include "busbar/v1/protocol.pb.h"
#include "common/framing.hpp"

namespace busbar::net {
namespace {

constexpr size_t room_for_a_reply = 64;

// The start of the frame of a ServerMessage whose `delta` goes on with that many bytes.
void begin_delta(std::string& out, Tick tick, size_t rest) {
  using google::protobuf::io::CodedOutputStream;
  v1::Delta head;
  head.set_tick(tick);
  constexpr uint8_t length_delimited = 2;
  std::array<uint8_t, 11> key{v1::ServerMessage::kDeltaFieldNumber << 3 | length_delimited};
  const size_t size = head.ByteSizeLong() + rest;
  uint8_t* end = CodedOutputStream::WriteVarint64ToArray(size, &key[1]);
  out.reserve(size + room_for_a_reply);
  append_frame_header(out, end - key.data() + size);
  out.append(key.data(), end);
  head.AppendToString(&out);
}

}  // namespace

Publication::PartId Publication::add(std::string part) {
  parts.push_back(std::move(part));
  return static_cast<PartId>(parts.size() - 1);
}

void Publication::add_to_delta(ViewerId viewer, PartId part) {
  auto& delta = by_viewer[viewer].delta;
  if (delta.empty() || delta.back() != part) delta.push_back(part);
}

std::string Publication::frames_for(ViewerId viewer) const {
  std::string frames;
  const auto found = by_viewer.find(viewer);
  if (found == by_viewer.end()) return frames;
  const auto& [delta, snapshots] = found->second;
  size_t delta_bytes = 0;
  for (const PartId part : delta) delta_bytes += parts[part].size();
  if (!delta.empty()) begin_delta(frames, tick, delta_bytes);
  for (const PartId part : delta) frames += parts[part];
  for (const PartId part : snapshots) frames += parts[part];
  return frames;
}

}  // namespace busbar::net
