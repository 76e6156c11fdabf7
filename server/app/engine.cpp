#include "server/app/engine.hpp"

#include <pthread.h>

#include "common/toml_field.hpp"
#include "server/console/world/command.hpp"
#include "server/net/session/admission.hpp"

namespace busbar::app {
namespace {

sigset_t watched_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGCONT}) sigaddset(&signals, signal);
  return signals;
}

// Unlike fmt, stdio does not throw when the reader has gone.
void print_line(const std::string& line) {
  std::puts(line.c_str());
  std::ignore = std::fflush(stdout);
}

}  // namespace

Result<Engine> start_engine(Config config) {
  config.host.content =
      config.content.empty()
          ? default_content()
          : TRY(parse_content(TRY(read_file(config.content, max_toml_bytes)), config.content));
  config.host.guest_role = TRY(net::Admission::from(config.net)).guest_role();
  config.host.max_view_radius = config.net.max_view_radius;
  config.host.clustered = !config.cluster.etcd.empty();
  if (!config.host.clustered && !config.cluster.node.empty())
    return invalid("a node's name is for a cluster, which needs --etcd URL");
  Engine engine;
  engine.host = TRY(host::Host::open(std::move(config.host)));
  engine.commands = std::make_unique<console::Registry>();
  if (engine.host->settings().clustered) {
    engine.node =
        TRY(cluster::Node::create(*engine.host, *engine.commands, config.cluster, config.net));
  } else {
    cluster::add_commands(*engine.commands, nullptr);
  }
  engine.server = TRY(net::Server::create(*engine.host, *engine.commands, config.net));
  return engine;
}

void print_answer(const Result<console::Answer>& answer, bool json) {
  if (!answer && !json) return;
  print_line(json ? console::render_json(answer) : console::render_text(*answer));
}

void print_event(const console::Answer& event, bool json) {
  print_line(json ? console::render_event_json(event) : console::render_text(event));
}

SignalWatcher::SignalWatcher(std::function<void(int)> action)
    : thread_([action = std::move(action)](const std::stop_token& cancelled) {
        const sigset_t signals = watched_signals();
        for (int signal = 0; sigwait(&signals, &signal) == 0 && !cancelled.stop_requested();)
          action(signal);
      }) {}

SignalWatcher::~SignalWatcher() {
  thread_.request_stop();
  pthread_kill(thread_.native_handle(), SIGINT);
}

void block_watched_signals() {
  const sigset_t signals = watched_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace busbar::app
