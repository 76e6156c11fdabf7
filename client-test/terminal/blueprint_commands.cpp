// The commands that keep blueprints. Pasting one is building.

#include <fmt/core.h>

#include "client-test/terminal/commands.hpp"
#include "client-test/terminal/tables.hpp"
#include "common/text.hpp"

namespace busbar::terminal {
namespace {

Result<std::string> blueprint_copy(Session& session, Arguments& arguments) {
  const Position from = TRY(arguments.position(session.you));
  const Position to = TRY(arguments.position(session.you));
  const std::string name = TRY(arguments.word("NAME"));
  TRY(arguments.finish());
  const v1::EditResult result = TRY(session.client.edit(client::edit::copy(from, to, name)));
  return fmt::format("copied {}\n", count_of_blocks(result.changed()));
}

Result<std::string> blueprint_list(Session& session, Arguments& arguments) {
  TRY(arguments.finish());
  return list_blueprints(TRY(session.client.call(client::request::blueprints())).blueprints());
}

Result<std::string> blueprint_export(Session& session, Arguments& arguments) {
  const std::string name = TRY(arguments.word("NAME"));
  TRY(arguments.finish());
  const v1::Reply reply = TRY(session.client.call(client::request::blueprints(name)));
  std::string text;
  for (const auto& blueprint : reply.blueprints().blueprints())
    text += printable(blueprint.text()) + '\n';
  return text;
}

Result<std::string> blueprint_import(Session& session, Arguments& arguments) {
  const std::string name = TRY(arguments.word("NAME"));
  const std::string text = TRY(arguments.text("STRING"));
  const v1::EditResult result =
      TRY(session.client.edit(client::edit::import_blueprint(name, text)));
  return fmt::format("imported {}\n", count_of_blocks(result.changed()));
}

Result<std::string> blueprint_remove(Session& session, Arguments& arguments) {
  const std::string name = TRY(arguments.word("NAME"));
  TRY(arguments.finish());
  TRY(session.client.edit(client::edit::remove_blueprint(name)));
  return fmt::format("removed {}\n", name);
}

}  // namespace

std::vector<Command> blueprint_commands() {
  return {
      {"copy", "X Y Z X Y Z NAME", "keep a box as a blueprint", blueprint_copy},
      {"blueprint list", "", "list your blueprints and the console's", blueprint_list},
      {"blueprint export", "NAME", "show one as a string to pass on", blueprint_export},
      {"blueprint import", "NAME STRING", "keep such a string as a blueprint", blueprint_import},
      {"blueprint remove", "NAME", "forget one", blueprint_remove},
  };
}

}  // namespace busbar::terminal
