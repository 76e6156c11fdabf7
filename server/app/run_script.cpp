#include <fmt/core.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "server/app/engine.hpp"

namespace busbar::app {
namespace {

Result<storage::OpenFile> open_script(const std::string& path) {
  storage::OpenFile file(
      path == "-" ? fdopen(dup(STDIN_FILENO), "r") : std::fopen(path.c_str(), "re"), std::fclose);
  if (!file) return invalid(fmt::format("{}: {}", path, std::generic_category().message(errno)));
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    return invalid(fmt::format("{}: a folder, not a script", path));
  }
  return file;
}

}  // namespace

Result<int> run_script(Config config, const std::string& script, bool json) {
  spdlog::set_level(spdlog::level::warn);
  spdlog::set_pattern("%l: %v");
  const storage::OpenFile file = TRY(open_script(script));
  const bool saves = !config.host.data.empty();
  config.host.frozen = true;
  config.host.journal = false;
  const Engine engine = TRY(start_engine(std::move(config)));

  // A signal ends the command that is running too, be it a step of a year.
  console::Wakeup interrupted;
  Result<> saved;
  std::once_flag closing;
  const auto close = [&] { std::call_once(closing, [&] { saved = engine.host->close(); }); };
  const SignalWatcher signals([&](int signal) {
    if (signal != SIGINT && signal != SIGTERM) return;
    interrupted.close();
    close();
  });

  console::Session session{*engine.host};
  session.notify = [json](const console::Answer& event) { print_event(event, json); };
  console::LineReader reader(fileno(file.get()), interrupted);
  bool failed = false;
  for (size_t number = 1; !session.stop_asked; ++number) {
    const std::optional<Result<std::string>> line = reader.next();
    if (!line) break;
    const auto answer =
        *line ? engine.commands->execute(session, **line) : std::unexpected(line->error());
    if (!answer) continue;
    print_answer(*answer, json);
    if (*answer) continue;
    failed = true;
    fmt::print(stderr, "{}:{}: {}\n", script, number, answer->error().message);
  }
  if (saves) {
    close();
    TRY(saved);
  }
  return failed || interrupted.closed() ? 1 : 0;
}

}  // namespace busbar::app
