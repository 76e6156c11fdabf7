// Commands on one world as a whole: its chunks, its books and its options.

#include <fmt/core.h>

#include <array>

#include "common/text.hpp"
#include "server/console/commands.hpp"
#include "server/simulation/chunks/digest.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/grid/properties.hpp"

namespace busbar::console {
namespace {

Answer pin_count(const World& world) {
  return {world.pins.size(), fmt::format("{} pinned", world.pins.size())};
}

Result<Answer> chunk_pin(Session& session, Arguments& arguments) {
  const ChunkPos chunk = TRY(arguments.chunk());
  return edit(
      session, [&](const World& /*any*/) { return std::vector{chunk}; },
      [&](World& world) -> Result<Answer> {
        TRY(pin(world, {&chunk, 1}));
        return pin_count(world);
      });
}

Result<Answer> chunk_unpin(Session& session, Arguments& arguments) {
  const ChunkPos chunk = TRY(arguments.chunk());
  return edit(session, {}, [&](World& world) {
    unpin(world, {chunk});
    return pin_count(world);
  });
}

Result<Answer> chunk_unpin_all(Session& session, Arguments& /*none*/) {
  return edit(session, {}, [](World& world) {
    unpin(world, {world.pins.begin(), world.pins.end()});
    return pin_count(world);
  });
}

Result<Answer> chunk_list(Session& session, Arguments& /*none*/) {
  return look(session, [](World& world) {
    Json chunks = Json::array();
    for (const ChunkPos chunk : loaded_chunks(world)) {
      const auto viewers = world.view_counts.find(chunk);
      chunks.push_back({{"x", chunk.x},
                        {"z", chunk.z},
                        {"pinned", world.pins.contains(chunk)},
                        {"viewers", viewers != world.view_counts.end() ? viewers->second : 0}});
    }
    return Answer{std::move(chunks)};
  });
}

Result<Answer> chunk_reset(Session& session, Arguments& arguments) {
  const ChunkPos chunk = TRY(arguments.chunk());
  return edit(
      session, [&](const World& /*any*/) { return std::vector{chunk}; },
      [&](World& world) -> Result<Answer> {
        TRY(reset_chunk(world, chunk));
        return Answer{true, fmt::format("chunk {} is empty now", to_string(chunk))};
      });
}

Result<Answer> audit_command(Session& session, Arguments& /*none*/) {
  return look(session, [](World& world) -> Result<Answer> {
    const std::vector<Balance> balances = audit(world);
    TRY(check_balances(*world.content, balances));
    Json books = Json::object();
    for (size_t i = 0; i < balances.size(); ++i) {
      const Balance& b = balances[i];
      books[world.content->resources[i].name] = {
          {"produced", format_amount(b.produced)}, {"inserted", format_amount(b.inserted)},
          {"consumed", format_amount(b.consumed)}, {"extracted", format_amount(b.extracted)},
          {"spilled", format_amount(b.spilled)},   {"stored", format_amount(b.stored)}};
    }
    return Answer{std::move(books)};
  });
}

Result<Answer> hash_command(Session& session, Arguments& /*none*/) {
  return look(session, [](World& world) { return Answer{fmt::format("{:016x}", hash(world))}; });
}

struct Option {
  std::string_view name;
  bool WorldOptions::* flag;
};

constexpr std::array options{Option{"keep_loaded", &WorldOptions::keep_loaded},
                             Option{"backends_only", &WorldOptions::backends_only}};

Answer option_values(const World& world) {
  Answer answer;
  for (const auto [name, flag] : options) answer.value[name] = world.options.*flag;
  return answer;
}

Result<Answer> world_option(Session& session, Arguments& arguments) {
  if (arguments.empty()) return look(session, option_values);
  const Option option = options[TRY(find_name("option", arguments.word(), options, &Option::name))];
  if (arguments.empty()) return look(session, option_values);
  const bool value = TRY(parse_flag(arguments.word(), option.name));
  const bool loads_all = option.flag == &WorldOptions::keep_loaded && value;
  return edit(session, loads_all ? unloaded_chunks : Needs(), [&](World& world) -> Result<Answer> {
    WorldOptions changed = world.options;
    changed.*option.flag = value;
    TRY(set_options(world, changed));
    return option_values(world);
  });
}

}  // namespace

void add_world_commands(Registry& registry) {
  registry.add({"chunk pin", "CX CZ", "loads a chunk and keeps it loaded", chunk_pin});
  registry.add({"chunk unpin", "CX CZ", "lets a chunk unload", chunk_unpin});
  registry.add({"chunk unpin all", "", "lets all chunks unload", chunk_unpin_all});
  registry.add({"chunk list", "", "lists the loaded chunks", chunk_list});
  registry.add({"chunk reset", "CX CZ", "gives up a damaged chunk", chunk_reset});
  registry.add({"audit", "", "balances the ledger", audit_command});
  registry.add({"hash", "", "digests all that decides the next tick", hash_command});
  registry.add({"world option", "[keep_loaded|backends_only] [true|false]",
                "shows or sets this world's options", world_option});
}

}  // namespace busbar::console
