#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <unistd.h>

#include <ranges>

#include "server/app/engine.hpp"
#include "server/console/line_editor.hpp"

namespace busbar::app {
namespace {

constexpr std::string_view demo_script =
#include "demo.inc"
    ;

bool at_terminal() { return isatty(STDIN_FILENO) == 1 && isatty(STDOUT_FILENO) == 1; }

// Each client takes a descriptor, and the usual soft limit is 1,024.
void raise_file_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

Result<> build_demo(const Engine& engine) {
  console::Session session{*engine.host};
  for (const auto line : std::views::split(demo_script, '\n')) {
    const auto answer =
        engine.commands->execute(session, std::string_view(line.begin(), line.end()));
    if (answer && !*answer)
      return invalid("the demo world cannot be built: " + answer->error().message);
  }
  spdlog::info("the demo world is built around 0 0 0; try 'networks', 'why 14 0 9' or 'help'");
  return {};
}

// So that the first lines of a script find the worlds open.
void await_cluster(const Engine& engine, bool demo) {
  engine.node->await_ready();
  if (!demo || !engine.node->made_default_world()) return;
  if (const Result<> built = build_demo(engine); !built) spdlog::error("{}", built.error().message);
}

// Until `stop`, the end of input, or the wakeup's closing. Tells whether it was `stop`.
bool run_console(const Engine& engine, const Config& config,
                 const std::shared_ptr<const console::Wakeup>& wakeup, bool json) {
  console::Session session{*engine.host};
  session.notify = [wakeup, json](const console::Answer& event) {
    if (at_terminal()) std::ignore = std::fputs("\r\x1b[K", stdout);
    print_event(event, json);
    wakeup->ring();
  };
  const auto run = [&](const Result<std::string>& line) {
    const auto answer =
        line ? engine.commands->execute(session, *line) : std::unexpected(line.error());
    if (!answer) return;
    if (!*answer && !json)
      print_answer(console::Answer{.text = "error: " + answer->error().message}, false);
    print_answer(*answer, json);
  };

  if (at_terminal()) {
    console::LineEditor editor(
        *wakeup, [&](std::string_view line) { return engine.commands->complete(session, line); },
        config.host.data / "console_history");
    const auto prompt = [&] {
      return (session.world.empty() ? engine.host->directory().default_world() : session.world) +
             "> ";
    };
    for (std::optional<std::string> line; !session.stop_asked && (line = editor.next(prompt()));)
      run(*line);
    if (!session.stop_asked && !wakeup->closed()) {
      spdlog::info("the console is closed; Ctrl-C stops the server");
    }
  } else {
    console::LineReader reader(STDIN_FILENO, *wakeup);
    for (std::optional<Result<std::string>> line; !session.stop_asked && (line = reader.next());)
      run(*line);
  }
  return session.stop_asked;
}

}  // namespace

Result<int> serve(const Config& config, ServeOptions options) {
  const auto wakeup = std::make_shared<console::Wakeup>();
  start_log(config.log_format, at_terminal() && isatty(STDERR_FILENO) == 1 ? wakeup : nullptr);
  raise_file_limit();

  console::Wakeup stop;
  const Engine engine = TRY(start_engine(config));
  if (options.demo && engine.host->is_new()) TRY(build_demo(engine));
  const net::Ports ports = TRY(engine.server->listen([&stop] { stop.close(); }));
  if (engine.node) engine.node->join(*engine.server, ports);

  // The console may be waiting for a disk that is gone, so this thread does the stopping.
  const SignalWatcher signals([&](int signal) {
    if (signal == SIGHUP) {
      engine.server->reload_certificate();
    } else if (signal == SIGCONT) {
      wakeup->ring();
    } else {
      stop.close();
    }
  });
  const std::jthread console_thread([&] {
    if (engine.node) await_cluster(engine, options.demo);
    if (run_console(engine, config, wakeup, options.json)) stop.close();
  });
  while (!stop.closed()) std::ignore = stop.wait(-1);

  wakeup->close();
  engine.server->announce_stop();
  if (engine.node) engine.node->stop();
  const Result<> closed = engine.host->close();
  if (engine.node) engine.node->leave();
  if (closed) {
    spdlog::info("saved and stopped");
  } else {
    spdlog::error("stopped without a save; the journal has what was acknowledged: {}",
                  closed.error().message);
  }
  return closed ? 0 : 1;
}

}  // namespace busbar::app
