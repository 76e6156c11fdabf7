#pragma once

#include <csignal>
#include <memory>
#include <thread>

#include "server/app/config.hpp"
#include "server/cluster/node.hpp"
#include "server/console/input.hpp"
#include "server/console/registry.hpp"
#include "server/net/server.hpp"

namespace busbar::app {

// The parts of a server, put together.
struct Engine {
  std::unique_ptr<host::Host> host;
  std::unique_ptr<console::Registry> commands;
  std::unique_ptr<cluster::Node> node;  // Null outside a cluster.
  std::unique_ptr<net::Server> server;
};

Result<Engine> start_engine(Config config);

// Writes an answer to standard output. An error is written only as JSON.
void print_answer(const Result<console::Answer>& answer, bool json);
void print_event(const console::Answer& event, bool json);

// Calls `action` on a thread of its own at the first SIGINT or SIGTERM, unless it is gone by then.
// `block_stop_signals` must have been called before any thread was started.
class StopSignal {
 public:
  explicit StopSignal(std::function<void()> action);
  ~StopSignal();

 private:
  std::jthread thread_;
};

void block_stop_signals();

}  // namespace busbar::app
