#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "server/console/registry.hpp"
#include "server/host/host.hpp"
#include "server/net/config.hpp"

namespace busbar::net {

struct Ports {
  uint16_t game = 0;
  std::optional<uint16_t> http;
};

// The game's side of the network, for any thread but its own. Close the host before it goes.
class Server {
 public:
  // It adds `list`, `kick` and `say` to the commands, which must outlast it.
  static Result<std::unique_ptr<Server>> create(host::Host& host, console::Registry& commands,
                                                const NetConfig& settings);
  // Tells the clients that are left, and gives them a moment to hear it.
  ~Server();

  // Opens every port, and logs where it is. `stop` is for an admin who asks for that.
  Result<Ports> listen(std::function<void()> stop);

  // Reads the certificate and its key again, if there are any, and logs how that went.
  void reload_certificate();
  [[nodiscard]] size_t player_count() const;

  // From now on /readyz fails.
  void announce_stop();

 private:
  struct State;
  explicit Server(std::unique_ptr<State> state);
  void add_commands(console::Registry& registry);

  std::unique_ptr<State> state_;
};

}  // namespace busbar::net
