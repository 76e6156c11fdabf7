#pragma once

#include <functional>
#include <memory>
#include <string>

#include "busbar/v1/protocol.pb.h"
#include "server/console/registry.hpp"
#include "server/net/transport/reactor.hpp"

namespace busbar::net {

// Runs the commands that come over the network. They block, so they get threads of their own.
class RemoteConsole {
 public:
  RemoteConsole(const console::Registry& commands, Reactor& reactor)
      : commands_(commands), reactor_(reactor) {}

  // It is called on the network thread, once the answer to a `stop` is on its way.
  void on_stop(std::function<void()> action) { stop_ = std::move(action); }

  // Calls `done` on the network thread, and until then the session is in use. A line without a
  // command answers with no text and no value.
  void run(std::shared_ptr<console::Session> session, std::string line,
           host::Done<v1::CommandOutput> done);

  // Waits for the commands that have begun. Later ones never run.
  void finish() { executor_.finish(); }

 private:
  // A few, so that one `tick step` of a year does not lock every admin out.
  static constexpr unsigned threads = 4;

  const console::Registry& commands_;
  Reactor& reactor_;
  std::function<void()> stop_;
  host::Executor executor_{threads};
};

}  // namespace busbar::net
