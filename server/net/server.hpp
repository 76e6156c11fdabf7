#pragma once

#include <memory>
#include <string>

#include "server/console/registry.hpp"
#include "server/host/host.hpp"
#include "server/net/settings.hpp"

namespace busbar::net {

// The game's side of the network, for any thread but its own. Close the host before it goes.
class Server {
 public:
  static Result<std::unique_ptr<Server>> create(host::Host& host, const Settings& settings);
  // Tells the clients that are left, and gives them a moment to hear it.
  ~Server();

  // Opens every port, and logs where it is.
  Result<> listen();

  // `list`, `kick` and `say`.
  void add_commands(console::Registry& registry);

 private:
  struct State;
  explicit Server(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace busbar::net
