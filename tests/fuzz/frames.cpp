// A client's bytes: cut into frames, parsed, and run as requests on a world.

#include "common/framing.hpp"
#include "server/net/requests/requests.hpp"
#include "server/simulation/triggers/triggers.hpp"
#include "tests/fuzz/sample.hpp"

namespace busbar::fuzz {
namespace {

// The gateway holds requests to its limits before they reach a world.
constexpr uint32_t max_view_radius = 2;

void run_frame(World& world, net::Replicator& feed, const net::Player& player,
               std::string_view frame) {
  v1::ClientMessage message;
  if (!message.ParseFromArray(frame.data(), static_cast<int>(frame.size()))) return;
  const v1::Request& request = message.request();
  if (request.view().radius() > max_view_radius) return;

  std::ignore = needs_of(world, feed, player, request);
  host::Allowances allowances(512);
  net::Caller caller{world, feed, allowances, player};
  v1::Reply reply;
  std::ignore = run_request(caller, request, reply);
  unload_released(world);
  advance(world, world.tick + 1);
  feed.publish(world);
  world.changes.clear();
}

void run_stream(std::string_view bytes) {
  if (bytes.empty()) return;
  // The first byte chooses the role, and how the stream arrives.
  const auto choice = static_cast<uint8_t>(bytes[0]);
  const net::Player player{1, "ada", "ada 1", static_cast<host::Role>(choice % 4)};
  const size_t piece_bytes = 1 + choice / 4;

  const auto world = sample_world();
  net::Replicator feed;
  feed.set_view(*world, player.id, {{0, 0}});
  FrameReader reader(1024);
  for (size_t at = 1; at < bytes.size(); at += piece_bytes) {
    reader.feed(bytes.substr(at, piece_bytes));
    auto frame = reader.next();
    for (; frame && *frame; frame = reader.next()) run_frame(*world, feed, player, **frame);
    if (!frame) break;
  }
  require_balance(*world);
}

}  // namespace
}  // namespace busbar::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  busbar::fuzz::run_stream({data, size});
  return 0;
}
