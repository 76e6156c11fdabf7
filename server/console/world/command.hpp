#pragma once

// The commands on one world. They reach it through a `WorldAccess`, and so need no server.

#include <functional>
#include <vector>

#include "common/arguments.hpp"
#include "server/console/world/json.hpp"
#include "server/simulation/event_bus.hpp"
#include "server/simulation/simulation.hpp"

namespace busbar::console {

struct Answer {
  Json value;
  std::string text;  // For people. If empty, the value is laid out for them.
  std::string note;  // What the value leaves out, for people and programs alike.
};

// One line: {"ok":true,"value":...} or {"ok":false,"error":"..."}.
std::string render_json(const Result<Answer>& answer);
// One line: {"event":...}.
std::string render_event_json(const Answer& event);

// For people: rows become a table, and fields a list.
std::string render_text(const Answer& answer);

// The events of a topic that have one of the names, or all of them if there is no name.
struct Watch {
  Topic topic;
  std::vector<std::string> names;

  [[nodiscard]] bool wants(const Event& event) const {
    return names.empty() || std::ranges::count(names, event.name()) > 0;
  }
};

Answer event_answer(const Event& event);

// How a command reaches its world. Each call returns when its work is done.
class WorldAccess {
 public:
  using Work = std::function<Result<Answer>(Simulation&)>;

  virtual ~WorldAccess() = default;

  // Looks at the world between two ticks.
  virtual Result<Answer> look(const Work& work) = 0;
  // Runs `work` as a part of a batch, with the chunks that the edit needs in memory.
  virtual Result<Answer> change(const Edit& edit, const Work& work) = 0;

  [[nodiscard]] virtual Editor editor() const { return {.trust = Trust::host}; }
  // How many views cover the chunk. Only a `Work` may ask.
  [[nodiscard]] virtual uint32_t viewers(ChunkPos /*chunk*/) const { return 0; }

  // Shows those events from now on, until `unwatch` ends every watch.
  virtual Result<> watch(const Watch& watch) = 0;
  virtual void unwatch() = 0;

  // Blueprint strings are compressed, so not every program can make and read them.
  [[nodiscard]] virtual Result<std::string> to_text(const Blueprint& blueprint) const = 0;
  [[nodiscard]] virtual Result<Blueprint> from_text(std::string_view text) const = 0;
};

template <typename Access>
struct CommandOn {
  std::string_view name;   // One word or several.
  std::string_view usage;  // Its arguments have as many words as this allows.
  std::string_view help;
  std::function<Result<Answer>(Access&, Arguments&)> run;
};

using WorldCommand = CommandOn<WorldAccess>;
using WorldCommands = std::vector<WorldCommand>;

WorldCommands block_commands();
WorldCommands library_commands();
WorldCommands watch_commands();
WorldCommands chunk_commands();
WorldCommands network_commands();
WorldCommands bottleneck_commands();

// Applies the edit, and words its outcome.
using Report = std::function<Result<Answer>(Simulation&, const Edit&, const Outcome&)>;
Result<Answer> apply_edit(WorldAccess& access, const Edit& edit, const Report& report);
// The command that does so for one edit of the grammar.
WorldCommand edit_command(std::string_view name, Report report);

Json to_json(Position position);
Json to_json(const Value& value);
// No player can have the name that the console goes by.
std::string player_name(const std::string& player);

}  // namespace busbar::console
