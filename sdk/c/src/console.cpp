// The console's commands on a world whose clock is the game's.

#include "sdk/c/src/world.hpp"
#include "server/console/world/dispatch.hpp"
#include "server/console/world/line.hpp"

namespace busbar::library {
namespace {

using console::Answer;

std::unexpected<Error> no_blueprint_strings() {
  return invalid("only a server can make and read blueprint strings");
}

struct GameConsole final : console::WorldAccess {
  explicit GameConsole(busbar_world& its_world) : world(its_world) {}

  Result<Answer> look(const Work& work) override { return work(world.simulation); }

  Result<Answer> change(const Edit& /*edit*/, const Work& work) override {
    begin_batch(world.simulation);
    return work(world.simulation);
  }

  Result<> watch(const console::Watch& watch) override {
    const auto print = [watch, &lines = world.watches.lines](const Event& event) {
      if (watch.wants(event) && lines.size() < Events::capacity)
        lines.push_back(console::render_event_json(console::event_answer(event)));
    };
    world.watches.subscriptions.push_back(world.bus.subscribe(watch.topic, print));
    return {};
  }

  void unwatch() override {
    for (const SubscriptionId id : std::exchange(world.watches.subscriptions, {}))
      world.bus.unsubscribe(id);
  }

  [[nodiscard]] Result<std::string> to_text(const Blueprint& /*blueprint*/) const override {
    return no_blueprint_strings();
  }
  [[nodiscard]] Result<Blueprint> from_text(std::string_view /*text*/) const override {
    return no_blueprint_strings();
  }

  busbar_world& world;
};

Result<Answer> tick_query(GameConsole& game, Arguments& /*none*/) {
  return Answer{game.world.simulation.tick()};
}

Result<Answer> tick_unfreeze(GameConsole& /*game*/, Arguments& /*none*/) {
  return invalid("the clock is the game's, and moves only by steps");
}

Result<Answer> tick_step(GameConsole& game, Arguments& arguments) {
  TRY(step(game.world, arguments.empty() ? 1 : TRY(arguments.integer("N", 0, max_tick))));
  return tick_query(game, arguments);
}

// It never changes once it is made, so all worlds can read it.
struct CommandTable {
  CommandTable() {
    using namespace console;
    for (const auto group : {block_commands, library_commands, watch_commands, chunk_commands,
                             network_commands, bottleneck_commands}) {
      for (const auto& [name, usage, help, run] : group()) rows.push_back({name, usage, help, run});
    }
    rows.insert(rows.end(), {{"tick query", "", "gives the tick number", tick_query},
                             {"tick freeze", "", "does the same, as no clock runs", tick_query},
                             {"tick unfreeze", "", "fails, as no clock runs", tick_unfreeze},
                             {"tick step", "[N]", "runs one tick, or N, at once", tick_step},
                             {"tick sprint", "N", "runs N ticks at once", tick_step},
                             help_command(rows)});
  }

  std::vector<console::CommandOn<GameConsole>> rows;
};

Result<Words> words_in(std::string_view given) {
  const std::string_view line = TRY(console::text_of_line(given));
  if (line.find_first_not_of("\r\n", line.find_first_of("\r\n")) != std::string_view::npos)
    return invalid("a command must be one line");
  return console::words_of(line);
}

// Nothing for a blank line or a comment.
std::optional<Result<Answer>> execute(busbar_world& world, std::string_view line) {
  static const CommandTable table;
  const Result<Words> words = words_in(line);
  if (!words) return std::unexpected(words.error());
  if (words->empty()) return std::nullopt;
  GameConsole game(world);
  return console::dispatch(table.rows, game, *words);
}

}  // namespace
}  // namespace busbar::library

using namespace busbar;
using namespace busbar::library;

busbar_result busbar_command(busbar_world* world, const char* line, const char** json) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"line", line}, {"json", json}}));
    const std::optional<Result<Answer>> answer = execute(*world, line);
    std::string text;
    if (answer) {
      end_batch(*world);
      for (const std::string& event : std::exchange(world->watches.lines, {})) text += event + '\n';
      text += console::render_json(*answer);
    }
    world->outputs.command_json = std::move(text);
    *json = world->outputs.command_json.c_str();
    if (answer && !*answer) return std::unexpected(answer->error());
    return {};
  });
}
