// A client's bytes: cut into frames, parsed, and run as requests on a world.

#include <spdlog/spdlog.h>
#include "common/framing.hpp"

#include "server/host/host.hpp"
#include "server/net/requests/requests.hpp"
#include "server/net/requests/subscribers.hpp"
#include "tests/fuzz/sample.hpp"
#include "tests/simulation/kit/inspected.hpp"

namespace busbar::fuzz {
namespace {

// The gateway holds requests to its limits before they reach a world.
constexpr uint32_t max_view_radius = 2;

// It runs the request as a world's service would, but with no receipts and no debts.
void run_frame(net::Caller caller, std::string_view frame) {
  v1::ClientMessage message;
  if (!message.ParseFromArray(frame.data(), static_cast<int>(frame.size()))) return;
  const v1::Request& request = message.request();
  const Result<const net::RequestKind*> kind = net::kind_of(request);
  if (!kind || (*kind)->run == nullptr || request.view().radius() > max_view_radius) return;
  if ((*kind)->chunks != nullptr) (*kind)->chunks(caller, request);
  v1::Reply reply;
  if (check_role(**kind, caller.player.role)) std::ignore = (*kind)->run(caller, request, reply);
  Simulation& world = caller.world;
  caller.hosted.views().unload_unused(world);
  world.advance(world.tick() + 1);
  caller.hosted.bus().deliver();
  caller.subscribers.take_frames(world, 0);
  caller.replicator.publish(world);
  caller.hosted.allowances().renew();
  world.clear_changes();
}

void run_stream(host::HostedWorld& hosted, std::string_view bytes) {
  // The first byte chooses the role, and how the stream arrives.
  const auto choice = static_cast<uint8_t>(bytes[0]);
  const net::Player player{1, "ada", "ada 1", static_cast<host::Role>(choice % 4)};
  const size_t piece_bytes = 1 + choice / 4;

  hosted.world() = sample_world();
  net::Replicator replicator;
  net::Subscribers subscribers(replicator);
  replicator.set_view(hosted.views(), player.id, {{0, 0}});
  FrameReader reader(1024);
  for (size_t at = 1; at < bytes.size(); at += piece_bytes) {
    reader.feed(bytes.substr(at, piece_bytes));
    auto frame = reader.next();
    for (; frame && *frame; frame = reader.next())
      run_frame({hosted, replicator, subscribers, player}, **frame);
    if (!frame) break;
  }
  subscribers.remove(hosted.bus(), player.id);
  require_invariants(hosted.world());
}

void run_on_a_host(std::string_view bytes) {
  static const host::HostConfig config{
      .content = *sample_content(), .frozen = true, .blocks_per_tick = 512};
  spdlog::set_level(spdlog::level::off);
  const auto host = host::Host::open(config).value();
  await_on_strand(*host->find({}).value(), [&](host::HostedWorld& hosted, host::Done<> done) {
    run_stream(hosted, bytes);
    done({});
  }).value();
}

}  // namespace
}  // namespace busbar::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  if (size > 0) busbar::fuzz::run_on_a_host({data, size});
  return 0;
}
