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

// Calls `action` on a thread of its own at each SIGINT, SIGTERM, SIGHUP and SIGCONT.
// `block_watched_signals` must have been called before any thread was started.
class SignalWatcher {
 public:
  explicit SignalWatcher(std::function<void(int signal)> action);
  ~SignalWatcher();

 private:
  std::jthread thread_;
};

void block_watched_signals();

// From now on a thread of its own writes the log, and no other waits for it. If a prompt is to be
// drawn again below each line, `redraw` is its wakeup. Call it before any thread that logs.
void start_log(LogFormat format, std::shared_ptr<const console::Wakeup> redraw);

// `busbar serve`, `run`, `check` and `pack`. Each gives its exit status, or the error that kept
// it from starting.

struct ServeOptions {
  bool json = false;
  bool demo = false;
};

Result<int> serve(const Config& config, ServeOptions options);

// "-" is standard input.
Result<int> run_script(Config config, const std::string& script, bool json);

Result<int> check(const std::filesystem::path& data, bool json);

Result<int> print_pack(const std::filesystem::path& snapshot);

}  // namespace busbar::app
