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

// Both only before any thread has started, and in this order.
void log_over_prompt(std::shared_ptr<const console::Wakeup> redraw);
void set_log_format(LogFormat format);

// `busbar serve`, `busbar run` and `busbar check`. Each gives its exit status, or the error that
// kept it from starting.

struct ServeOptions {
  bool json = false;
  bool demo = false;
};

Result<int> serve(const Config& config, ServeOptions options);

// "-" is standard input.
Result<int> run_script(Config config, const std::string& script, bool json);

Result<int> check(const std::filesystem::path& data, bool json);

}  // namespace busbar::app
