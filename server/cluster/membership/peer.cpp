#include "server/cluster/membership/peer.hpp"

#include <fmt/core.h>

#include "common/wire.hpp"

namespace busbar::cluster {
namespace {

constexpr std::chrono::seconds greeting_time(3);
constexpr std::chrono::hours longest_call(1);
constexpr size_t max_peer_frame_bytes = size_t{1} << 30;
constexpr size_t max_visits = 128;

}  // namespace

Result<PeerConnection> PeerConnection::connect(const NodeRecord& node, const ClusterState& cluster,
                                               std::stop_token stopped) {
  const auto cancelled = [&cluster, node, stopped = std::move(stopped)] {
    const std::shared_ptr<const ClusterView> view = cluster.view();
    const auto now = view->nodes.find(node.volume);
    return stopped.stop_requested() || now == view->nodes.end() ||
           now->second.secret != node.secret;
  };
  Result<Channel> channel =
      Channel::connect(node.peer_address, tls_by_secret(node.secret), {greeting_time, cancelled});
  if (!channel) {
    return fail(ErrorCode::unavailable,
                fmt::format("the node {} cannot be reached at {}: {}", node.address.name,
                            to_string(node.peer_address), channel.error().message));
  }
  return PeerConnection(*std::move(channel), "the node " + node.address.name, cancelled);
}

PeerConnection::PeerConnection(Channel channel, std::string peer, std::function<bool()> cancelled)
    : channel_(std::move(channel)),
      peer_(std::move(peer)),
      wait_limit_{longest_call, std::move(cancelled)},
      frames_(max_peer_frame_bytes) {}

void PeerConnection::cancel_when(std::function<bool()> also) {
  wait_limit_.cancelled = [before = wait_limit_.cancelled, also = std::move(also)] {
    return also() || before();
  };
}

std::unexpected<Error> PeerConnection::lost(const Error& error) const {
  return fail(ErrorCode::unavailable,
              fmt::format("the link to {} is lost: {}", peer_, error.message));
}

Result<> PeerConnection::send(const google::protobuf::MessageLite& message) {
  std::string frame;
  append_frame(frame, message);
  const Result<> written = channel_.write(frame, wait_limit_);
  return written ? written : lost(written.error());
}

Result<> PeerConnection::receive(google::protobuf::MessageLite& message) {
  while (true) {
    if (const std::optional<std::string_view> frame = TRY(frames_.next())) {
      if (message.ParseFromArray(frame->data(), static_cast<int>(frame->size()))) return {};
      return lost({ErrorCode::malformed, "a frame cannot be read"});
    }
    const Result<std::string_view> bytes = channel_.read(wait_limit_);
    if (!bytes) return lost(bytes.error());
    frames_.feed(*bytes);
  }
}

Result<peer::Response> PeerConnection::response() {
  peer::Response response;
  TRY(receive(response));
  if (response.has_error()) return std::unexpected(decode(response.error()));
  return response;
}

Result<peer::Response> PeerConnection::call(const peer::Call& call) {
  TRY(send(call));
  return response();
}

Result<> PeerConnection::respond(const Result<peer::Response>& response) {
  if (response) return send(*response);
  peer::Response refusal;
  encode(response.error(), *refusal.mutable_error());
  return send(refusal);
}

PeerServer::PeerServer(Acceptor acceptor, const std::string& secret, std::stop_token stopped,
                       Handler handler)
    : acceptor_(std::move(acceptor)),
      tls_(tls_by_secret(secret)),
      stopped_(std::move(stopped)),
      handler_(std::move(handler)) {}

void PeerServer::accept_all() {
  while (!stopped_.stop_requested()) {
    Result<Channel> channel =
        acceptor_.accept({longest_call, [this] { return stopped_.stop_requested(); }});
    // Out of descriptors, most likely. Trying again at once would spin.
    if (!channel) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    visits_.remove_if([](const Visit& visit) { return visit.over.load(); });
    if (!channel || visits_.size() >= max_visits) continue;
    Visit& visit = visits_.emplace_back();
    visit.thread = std::jthread([this, &visit, channel = *std::move(channel)]() mutable {
      serve(std::move(channel));
      visit.over = true;
    });
  }
}

void PeerServer::serve(Channel channel) {
  const auto cancelled = [this] { return stopped_.stop_requested(); };
  if (!channel.accept_tls(tls_, {greeting_time, cancelled})) return;
  PeerConnection connection(std::move(channel), "the calling node", cancelled);
  handler_(connection);
}

}  // namespace busbar::cluster
