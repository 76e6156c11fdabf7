// Commands on the server's worlds and files.

#include <fmt/core.h>

#include "common/text.hpp"
#include "server/codec/pack.hpp"
#include "server/console/registry.hpp"

namespace busbar::console {
namespace {

bool in_use(const Session& session, std::string_view name) {
  return same_word(session.world.empty() ? session.host.directory().default_world() : session.world,
                   name);
}

Answer world_answer(std::string_view name, std::string_view state) {
  return {name, fmt::format("{} is {}", name, state)};
}

// It may have spaces, and may be in quotes.
std::string_view read_path(Arguments& arguments) {
  const std::string_view path = arguments.rest();
  const bool is_quoted = path.size() > 2 && path.starts_with('"') && path.ends_with('"');
  return is_quoted ? path.substr(1, path.size() - 2) : path;
}

// A new name could become the default, and the session must not move to it unasked.
void stay_with_world(Session& session) {
  if (session.world.empty()) session.world = session.host.directory().default_world();
}

Result<Answer> world_list(Session& session, Arguments& /*none*/) {
  Json worlds = Json::array();
  for (const auto& [name, loaded, owner, failure] : session.host.directory().list()) {
    worlds.push_back({{"name", name}, {"loaded", loaded}, {"in_use", in_use(session, name)}});
    if (owner) worlds.back().update({{"node", owner->node}, {"epoch", owner->epoch}});
    worlds.back().update(
        {{"available", owner ? owner->available : failure.empty()}, {"error", failure}});
  }
  return Answer{std::move(worlds)};
}

Result<Answer> world_create(Session& session, Arguments& arguments) {
  const std::string name(arguments.word());
  stay_with_world(session);
  const std::string node = TRY(session.host.directory().create(name, arguments.word()));
  return world_answer(name, node.empty() ? "created" : "created on " + node);
}

Result<Answer> world_import(Session& session, Arguments& arguments) {
  const std::string name(arguments.word());
  TRY(check_name(name, "a world's name"));
  Simulation world = TRY(session.host.read_snapshot(read_path(arguments)));
  const std::vector<std::string> warnings =
      codec::compare_with_pack(world.content(), session.host.content());
  stay_with_world(session);
  TRY(session.host.directory().import_world(name, std::move(world)));

  std::string text = name + " is imported";
  for (const std::string& warning : warnings) text += '\n' + warning;
  if (!warnings.empty()) text += "\n'busbar pack FILE' prints the world's own pack, for --content";
  return Answer{{{"world", name}, {"warnings", warnings}}, text};
}

Result<Answer> world_export(Session& session, Arguments& arguments) {
  const std::string_view name = arguments.word();
  const std::string_view path = read_path(arguments);
  TRY(session.host.write_snapshot(name, path));
  return Answer{path, fmt::format("{} is exported to {}", name, printable(path))};
}

Result<Answer> world_use(Session& session, Arguments& arguments) {
  session.world = TRY(await_location(session.host.directory(), arguments.word())).world;
  return world_answer(session.world, "in use");
}

Result<Answer> world_load(Session& session, Arguments& arguments) {
  const std::string_view name = arguments.word();
  TRY(session.host.directory().load(name));
  return world_answer(name, "loaded");
}

Result<Answer> world_unload(Session& session, Arguments& arguments) {
  const std::string_view name = arguments.word();
  TRY(session.host.directory().unload(name));
  return world_answer(name, "saved and unloaded");
}

Result<Answer> world_delete(Session& session, Arguments& arguments) {
  const std::string_view name = arguments.word();
  if (in_use(session, name))
    return invalid(fmt::format("{} is in use here; 'world use' another first", name));
  TRY(session.host.directory().remove(name));
  return world_answer(name, "deleted");
}

Result<Answer> save_all(Session& session, Arguments& arguments) {
  const std::string_view word = arguments.word();
  if (!word.empty() && !same_word(word, "flush")) return unknown("word", word, {"flush"});
  TRY(session.host.save_all(!word.empty()));
  return Answer{true, "Saved the game"};
}

template <bool saving>
Result<Answer> set_saving(Session& session, Arguments& /*none*/) {
  TRY(session.host.set_saving(saving));
  return Answer{true,
                saving ? "Automatic saving is now enabled" : "Automatic saving is now disabled"};
}

Result<Answer> backup(Session& session, Arguments& arguments) {
  const std::string_view path = read_path(arguments);
  TRY(session.host.back_up(path));
  return Answer{path, fmt::format("backed up to {}", printable(path))};
}

Result<Answer> stop(Session& session, Arguments& /*none*/) {
  session.stop_asked = true;
  return Answer{true, "Stopping the server"};
}

}  // namespace

void add_host_commands(Registry& registry) {
  registry.add({"world list", "", "lists the worlds", world_list});
  registry.add({"world create", "NAME [NODE]", "makes an empty world", world_create});
  registry.add({"world import", "NAME FILE...", "makes a world from a snapshot", world_import});
  registry.add({"world export", "WORLD FILE...", "writes a world's snapshot", world_export});
  registry.add({"world use", "WORLD", "turns this console to a world", world_use});
  registry.add({"world load", "WORLD", "opens a world", world_load});
  registry.add({"world unload", "WORLD", "saves and closes a world", world_unload});
  registry.add({"world delete", "WORLD", "deletes a world for good", world_delete});
  registry.add({"save-all", "[flush]", "saves every world", save_all});
  registry.add({"save-off", "", "holds the files still for a copy", set_saving<false>});
  registry.add({"save-on", "", "ends save-off", set_saving<true>});
  registry.add({"backup", "PATH...", "writes all worlds and accounts to a new folder", backup});
  registry.add({"stop", "", "saves and stops", stop});
}

}  // namespace busbar::console
