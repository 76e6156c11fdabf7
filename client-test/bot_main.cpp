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
  app.add_option("--name", options.login.name, "One name for all bots, as a token needs");
  add_number(app, "--bots", options.bots, "How many bots", {1, 1'000'000});
  add_number(app, "--seconds", options.seconds, "How long they play, once all have joined",
             {1, 10'000'000});
  add_number(app, "--edit-rate", options.edit_rate, "Edits a second for each bot", {0.0, 1e6});
  add_number(app, "--move-rate", options.move_rate, "Changes of view a second for each bot",
             {0.0, 1e6});
  add_number(app, "--check-rate", options.check_rate, "Chunks that each bot checks in a second",
             {0.0, 1e6});
  app.add_flag("--crowd", options.crowd, "Build one above the other, so that all see all");
  app.add_flag("--yards", options.yards, "Also link poles, set one-way faces and move builds");
  add_number(app, "--view-radius", options.view_radius, "How many chunks a bot sees to each side",
             {0, 1000});
  add_number(app, "--seed", options.seed, "Decides what the bots do", {0, UINT32_MAX});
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
