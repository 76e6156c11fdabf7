#pragma once

// The links between nodes. Each is TLS with the secret of the node that is called, which only those
// can know who may read etcd.

#include <atomic>
#include <list>
#include <thread>

#include "busbar/peer/v1/peer.pb.h"
#include "common/framing.hpp"
#include "server/cluster/membership/cluster_state.hpp"

namespace busbar::cluster {

namespace peer = busbar::peer::v1;

class PeerConnection {
 public:
  // Each wait ends when `stopped` says so, or when that process has lost its lease.
  static Result<PeerConnection> connect(const NodeRecord& node, const ClusterState& cluster,
                                        std::stop_token stopped);
  PeerConnection(Channel channel, std::string peer, std::function<bool()> cancelled);

  // For each wait from now on.
  void set_limit(host::Clock::duration limit) { wait_limit_.limit = limit; }
  void cancel_when(std::function<bool()> also);
  [[nodiscard]] const WaitLimit& wait_limit() const { return wait_limit_; }

  Result<> send(const google::protobuf::MessageLite& message);
  Result<> receive(google::protobuf::MessageLite& message);

  // One with an error is a failure.
  Result<peer::Response> response();
  Result<peer::Response> call(const peer::Call& call);
  Result<> respond(const Result<peer::Response>& response);

 private:
  [[nodiscard]] std::unexpected<Error> lost(const Error& error) const;

  Channel channel_;
  std::string peer_;
  WaitLimit wait_limit_;
  FrameReader frames_;
};

// Takes the calls of other nodes, each on a thread of its own. It ends with its stop token, and
// waits for the calls as it goes.
class PeerServer {
 public:
  using Handler = std::function<void(PeerConnection&)>;

  PeerServer(Acceptor acceptor, const std::string& secret, std::stop_token stopped,
             Handler handler);

 private:
  struct Visit {
    std::atomic<bool> over = false;
    std::jthread thread;
  };

  void accept_all();
  void serve(Channel channel);

  Acceptor acceptor_;
  Tls tls_;
  std::stop_token stopped_;
  Handler handler_;
  std::list<Visit> visits_;
  std::jthread thread_{[this] { accept_all(); }};
};

}  // namespace busbar::cluster
