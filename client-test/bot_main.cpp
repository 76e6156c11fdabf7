#include <fmt/core.h>

#include "client-test/bot/swarm.hpp"
#include "client-test/program.hpp"

namespace busbar::bot {
namespace {

Result<> run(CLI::App& app, int argc, char** argv) {
  Options options;
  bool json = false;
  app.description("Load-tests a Busbar server with bots that build, break and check networks.");
  add_server_flags(app, options.login, options.world);
  app.add_option("--bots", options.bots, "How many bots")->check(CLI::Range(1, 1'000'000));
  app.add_option("--seconds", options.seconds, "How long they play, once all have joined")
      ->check(CLI::Range(1, 10'000'000));
  app.add_option("--edit-rate", options.edit_rate, "Edits a second for each bot")
      ->check(CLI::Range(0.0, 1e6));
  app.add_option("--view-radius", options.view_radius, "How many chunks a bot sees to each side")
      ->check(CLI::Range(0, 1000));
  app.add_option("--seed", options.seed, "Decides what the bots do");
  app.add_flag("--json", json, "Report as one JSON object");
  app.parse(argc, argv);

  const Report report = TRY(run_swarm(options));
  fmt::print("{}", json ? format_json(report) : format_text(report));
  const Measures& measures = report.measures;
  if (measures.mismatches == 0 && measures.disconnects == 0) return {};
  return invalid(fmt::format("failed with {} mismatches and {} disconnects", measures.mismatches,
                             measures.disconnects));
}

}  // namespace
}  // namespace busbar::bot

int main(int argc, char** argv) {
  return busbar::run_program("busbar-bot",
                             [&](CLI::App& app) { return busbar::bot::run(app, argc, argv); });
}
