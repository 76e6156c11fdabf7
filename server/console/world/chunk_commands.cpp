// Commands on one world as a whole: its chunks, its books and its options.

#include <fmt/core.h>

#include <array>

#include "common/text.hpp"
#include "server/console/world/command.hpp"

namespace busbar::console {
namespace {

using Action = ChangeChunks::Action;

Answer report_pins(const Simulation& world, const Edit& /*edit*/, const Outcome& /*none*/) {
  const size_t pinned = world.counts().pinned_chunks;
  return {pinned, fmt::format("{} pinned", pinned)};
}

template <Action action>
Result<Answer> change_pin(WorldAccess& access, Arguments& arguments) {
  const ChunkPos chunk = TRY(arguments.chunk());
  return apply_edit(access, ChangeChunks{action, {chunk}}, report_pins);
}

Result<Answer> chunk_unpin_all(WorldAccess& access, Arguments& /*none*/) {
  return apply_edit(access, ChangeChunks{Action::unpin_all}, report_pins);
}

Result<Answer> chunk_list(WorldAccess& access, Arguments& /*none*/) {
  return access.look([&](Simulation& world) {
    Json chunks = Json::array();
    for (const ChunkPos chunk : world.loaded_chunks()) {
      chunks.push_back({{"x", chunk.x},
                        {"z", chunk.z},
                        {"pinned", world.chunk(chunk).pinned},
                        {"viewers", access.viewers(chunk)}});
    }
    return Answer{std::move(chunks)};
  });
}

Result<Answer> chunk_reset(WorldAccess& access, Arguments& arguments) {
  const ChunkPos chunk = TRY(arguments.chunk());
  return apply_edit(access, ChangeChunks{Action::reset, {chunk}},
                    [&](Simulation& world, auto&&...) -> Result<Answer> {
                      Editor editor = access.editor();
                      if (access.viewers(chunk) > 0)
                        TRY(world.apply(editor, ChangeChunks{Action::load, {chunk}}));
                      return Answer{true, fmt::format("chunk {} is empty now", to_string(chunk))};
                    });
}

Result<Answer> audit_command(WorldAccess& access, Arguments& /*none*/) {
  return access.look([](Simulation& world) -> Result<Answer> {
    const std::vector<Balance> balances = world.audit();
    TRY(check_balances(world.content(), balances));
    Json books = Json::object();
    for (size_t i = 0; i < balances.size(); ++i) {
      const Balance& b = balances[i];
      books[world.content().resources[i].name] = {
          {"produced", format_amount(b.produced)}, {"inserted", format_amount(b.inserted)},
          {"consumed", format_amount(b.consumed)}, {"extracted", format_amount(b.extracted)},
          {"spilled", format_amount(b.spilled)},   {"stored", format_amount(b.stored)}};
    }
    return Answer{std::move(books)};
  });
}

Result<Answer> hash_command(WorldAccess& access, Arguments& /*none*/) {
  return access.look(
      [](Simulation& world) { return Answer{fmt::format("{:016x}", world.hash())}; });
}

struct Option {
  std::string_view name;
  bool WorldOptions::* flag;
};

constexpr std::array options{Option{"keep_loaded", &WorldOptions::keep_loaded},
                             Option{"backends_only", &WorldOptions::backends_only},
                             Option{"restore_contents", &WorldOptions::restore_contents}};

Answer option_values(const Simulation& world) {
  Answer answer;
  for (const auto [name, flag] : options) answer.value[name] = world.options().*flag;
  return answer;
}

Result<Answer> world_option(WorldAccess& access, Arguments& arguments) {
  if (arguments.empty()) return access.look(option_values);
  const Option option = options[TRY(find_name("option", arguments.word(), options, &Option::name))];
  if (arguments.empty()) return access.look(option_values);
  const bool value = TRY(parse_flag(arguments.word(), option.name));
  return apply_edit(access, SetOption{option.flag, value},
                    [](const Simulation& world, auto&&...) { return option_values(world); });
}

}  // namespace

WorldCommands chunk_commands() {
  return {
      {"chunk pin", "CX CZ", "loads a chunk and keeps it loaded", change_pin<Action::pin>},
      {"chunk unpin", "CX CZ", "lets a chunk unload", change_pin<Action::unpin>},
      {"chunk unpin all", "", "lets all chunks unload", chunk_unpin_all},
      {"chunk list", "", "lists the loaded chunks", chunk_list},
      {"chunk reset", "CX CZ", "gives up a damaged chunk", chunk_reset},
      {"audit", "", "balances the ledger", audit_command},
      {"hash", "", "digests all that decides the next tick", hash_command},
      {"world option", "[keep_loaded|backends_only|restore_contents] [true|false]",
       "shows or sets this world's options", world_option},
  };
}

}  // namespace busbar::console
