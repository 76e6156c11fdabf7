#pragma once

#include <memory>

#include "server/cluster/config.hpp"
#include "server/console/registry.hpp"
#include "server/net/server.hpp"

namespace busbar::cluster {

// This server as one of a cluster. It takes over the host's directory and accounts, and must
// outlast all who use them.
class Node {
 public:
  // It fails if a setting is wrong or etcd refuses the user, but not if etcd is away.
  static Result<std::unique_ptr<Node>> create(host::Host& host, console::Registry& commands,
                                              const ClusterConfig& settings,
                                              const net::NetConfig& net);
  ~Node();

  // Goes on trying in the background, for as long as it takes. Call `leave` before the server goes.
  void join(const net::Server& server, net::Ports ports);
  // Until its worlds are open, or it is clear that this will take a while.
  void await_ready() const;
  [[nodiscard]] bool made_default_world() const;

  // Before the host closes: drains if it is set to, and ends the moves that are under way.
  void stop();
  // After that: gives up its lease.
  void leave();

 private:
  struct State;
  explicit Node(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

struct Member;

// `world move` and `cluster ...`. Without a member, each tells that there is no cluster.
void add_commands(console::Registry& registry, const Member* member);

}  // namespace busbar::cluster
