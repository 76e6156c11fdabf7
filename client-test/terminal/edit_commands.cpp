// The commands that edit. The console's grammar reads them, under this client's names for them.

#include <fmt/format.h>

#include "client-test/terminal/commands.hpp"
#include "client-test/terminal/tables.hpp"
#include "common/overloads.hpp"
#include "common/text.hpp"
#include "common/wire.hpp"
#include "sdk/cpp/requests.hpp"
#include "server/simulation/edit_grammar.hpp"

namespace busbar::terminal {
namespace {

namespace edit = client::edit;

// Texts go out printable, because bad UTF-8 in a request would end the connection.
v1::Edit encode_place(const Place& place) {
  std::vector<client::Property> properties;
  properties.reserve(place.properties.size());
  for (const auto& [name, value] : place.properties)
    properties.push_back({lower_case(printable(name)), lower_case(printable(value))});
  const std::string type = printable(place.type);
  if (place.shape == Shape::box && place.from == place.to)
    return (place.replace ? edit::replace : edit::place)(place.from, type, properties);
  const edit::Area area{place.from, place.to, static_cast<v1::Area::Shape>(place.shape)};
  return (place.replace ? edit::overwrite : edit::fill)(area, type, properties);
}

v1::Edit encode_build(const Build& build) {
  return std::visit(
      Overloads{[](const Place& place) {
                  return place.rebuild ? edit::rebuild(encode_place(place)) : encode_place(place);
                },
                [](const Paste& paste) {
                  const auto mirror = static_cast<v1::Edit::Paste::Mirror>(paste.turning.mirror);
                  return edit::paste(printable(paste.name), paste.at,
                                     {paste.turning.quarter_turns, mirror, paste.replace});
                },
                [](const Move& move) { return edit::move(move.from, move.to, move.destination); },
                [](const SetLink& link) {
                  return (link.linked ? edit::link : edit::unlink)(link.from, link.to);
                },
                [](const Revert& revert) {
                  return revert.purpose == Purpose::undo ? edit::undo() : edit::redo();
                },
                [](const Rollback& rollback) {
                  return edit::rollback(printable(rollback.player),
                                        std::min<int64_t>(rollback.seconds, UINT32_MAX),
                                        rollback.radius.transform([&](uint32_t radius) {
                                          return edit::Vicinity{rollback.centre, radius};
                                        }));
                }},
      build);
}

std::string report(std::string_view verb, const v1::EditResult& result) {
  std::string done = fmt::format("{} {}\n", verb, count_of_blocks(result.changed()));
  if (result.skipped() == 0) return done;
  std::vector<std::string> places;
  for (const v1::Position& at : result.skipped_at()) places.push_back(to_string(decode(at)));
  if (result.skipped() > places.size()) places.emplace_back("and more");
  return fmt::format("{}not {} that others have changed since: {}\n", done,
                     count_of_blocks(result.skipped()), fmt::join(places, "; "));
}

// The long links that come and go with blocks have a verb of their own.
std::string report_build(const Build& build, const v1::EditResult& result, std::string_view verb,
                         std::string_view verb_for_links) {
  const std::string links =
      fmt::format(" {} link{}\n", result.links(), result.links() == 1 ? "" : "s");
  if (std::holds_alternative<SetLink>(build)) return std::string(verb) + links;
  // A move counts the links that it carries together with those that it cuts.
  if (result.links() == 0 || std::holds_alternative<Move>(build)) return report(verb, result);
  return report(verb, result) + std::string(verb_for_links) + links;
}

// Sends the edit, and tells what it did. `verb` is for one that builds.
Result<std::string> send(Session& session, const Edit& wanted, std::string_view verb) {
  using Text = Result<std::string>;
  const auto tell = [&](v1::Edit message, const std::string& done) -> Text {
    TRY(session.client.edit(std::move(message)));
    return printable(done) + '\n';
  };
  return std::visit(
      Overloads{
          [&](const Build& build) -> Text {
            return report_build(build, TRY(session.client.edit(encode_build(build))), verb,
                                "changed");
          },
          [&](const Copy& copy) -> Text {
            return report(
                "copied",
                TRY(session.client.edit(edit::copy(copy.from, copy.to, printable(copy.name)))));
          },
          [&](const SetProperty& set) {
            const client::Property property{lower_case(printable(set.property)),
                                            printable(set.value)};
            return tell(edit::set(set.position, property),
                        fmt::format("set {} to {}", property.name, property.value));
          },
          [&](const Transfer& transfer) -> Text {
            if (transfer.amount > INT64_MAX) return invalid("the amount is too large");
            const auto amount = static_cast<Amount>(transfer.amount);
            const auto make =
                transfer.direction == Transfer::Direction::insert ? edit::insert : edit::extract;
            const v1::EditResult result = TRY(session.client.edit(
                make(transfer.position,
                     {amount, lower_case(printable(transfer.resource)), transfer.simulate})));
            return fmt::format("{} {}\n", transfer.simulate ? "would move" : "moved",
                               format_amount(result.moved()));
          },
          [&](const RemoveBlueprint& remove) {
            return tell(edit::remove_blueprint(printable(remove.name)), "removed " + remove.name);
          },
          [&](const AddTrigger& add) {
            return tell(edit::add_trigger(printable(add.name), printable(add.text)),
                        "added " + add.name);
          },
          [&](const RemoveTrigger& remove) {
            return tell(edit::remove_trigger(printable(remove.name)), "removed " + remove.name);
          },
          [](const auto& /*other*/) -> Text { return invalid("only the console has that edit"); }},
      wanted);
}

Result<Edit> read_break(Arguments& arguments) {
  const Position from = TRY(arguments.position());
  return Place{.from = from,
               .to = arguments.empty() ? from : TRY(arguments.position()),
               .type = "air",
               .replace = true};
}

// Unlike the console's, it replaces only if it is told to, and takes its options in any order.
Result<Edit> read_paste(Arguments& arguments, Position origin) {
  Words words{arguments.word(), arguments.word(), arguments.word(), arguments.word()};
  std::string_view angle = "0";
  std::optional<std::string_view> axis;
  bool replace = false;
  while (!arguments.empty()) {
    if (arguments.take("rotate")) {
      angle = arguments.word();
    } else if (arguments.take("mirror")) {
      axis = arguments.word();
    } else if (arguments.take("replace")) {
      replace = true;
    } else {
      return arguments.too_many();
    }
  }
  words.insert(words.end(), {"rotate", angle});
  if (axis) words.insert(words.end(), {"mirror", *axis});
  Arguments in_order(words, origin);
  Edit paste = TRY(edit_syntax("paste").read(in_order));
  std::get<Paste>(std::get<Build>(paste)).replace = replace;
  return paste;
}

struct Tool {
  std::string_view name;
  std::string_view usage;
  std::string_view summary;
  std::string_view verb;           // For what it did, if it builds.
  std::string_view syntax = name;  // What the console calls it.

  [[nodiscard]] Result<Edit> read(const Session& session, Arguments& arguments) const {
    if (name == "break") return read_break(arguments);
    if (name == "paste") return read_paste(arguments, session.you);
    return edit_syntax(syntax).read(arguments);
  }
};

Command command_for(const Tool& tool) {
  return {tool.name, tool.usage, tool.summary,
          [tool](Session& session, Arguments& arguments) -> Result<std::string> {
            return send(session, TRY(tool.read(session, arguments)), tool.verb);
          },
          tool.name == "paste" || tool.name == "trigger add"};
}

constexpr std::string_view area_usage = "X Y Z X Y Z TYPE [PROPERTY=VALUE ...] [replace]";

constexpr auto tools = std::to_array<Tool>({
    {"place", "X Y Z TYPE [PROPERTY=VALUE ...] [replace]", "place a block", "placed"},
    {"line", area_usage, "lay a line of blocks", "placed", "place line"},
    {"route", area_usage, "lay a conduit around what is in the way", "placed", "place route"},
    {"box", area_usage, "fill a box", "placed", "place box"},
    {"hollow", area_usage, "place the sides of a box", "placed", "place hollow"},
    {"setblock", "X Y Z TYPE [PROPERTY=VALUE ...]", "build a block anew, whatever is there",
     "placed"},
    {"fill", "X Y Z X Y Z TYPE [PROPERTY=VALUE ...]", "build a box anew", "placed"},
    {"break", "X Y Z [X Y Z]", "break a block, or a box of them", "broke"},
    {"paste", "NAME X Y Z [rotate 90|180|270] [mirror x|z] [replace]",
     "build a blueprint from its lowest corner", "pasted"},
    {"move", "X Y Z X Y Z X Y Z", "carry a box and its contents to a new lowest corner", "moved"},
    {"link", "X Y Z X Y Z", "join two conduits across a distance", "made"},
    {"unlink", "X Y Z X Y Z", "cut such a long link", "cut"},
    {"undo", "", "take back your last edit", "changed"},
    {"redo", "", "take back your last undo", "changed"},
    {"rollback", "PLAYER SECONDS [X Y Z RADIUS]",
     "take back a player's edits, or with * everyone's, as an admin", "changed"},
});

Result<std::string> preview(Session& session, Arguments& arguments) {
  const Tool& tool =
      tools[TRY(find_name("building command", arguments.word(), tools, &Tool::name))];
  TRY(check_usage(command_for(tool), arguments));
  const Build build = std::get<Build>(TRY(tool.read(session, arguments)));
  const v1::Reply reply = TRY(session.client.call(client::request::preview(encode_build(build))));
  const v1::EditResult& result = reply.preview().result();
  if (result.has_error()) return std::unexpected(decode(result.error()));
  return report_build(build, result, "would change", "would change");
}

Result<std::string> blueprint_list(Session& session, Arguments& /*none*/) {
  return list_blueprints(TRY(session.client.call(client::request::blueprints())).blueprints());
}

Result<std::string> blueprint_export(Session& session, Arguments& arguments) {
  const v1::Reply reply =
      TRY(session.client.call(client::request::blueprints(printable(arguments.word()))));
  std::string text;
  for (const auto& blueprint : reply.blueprints().blueprints())
    text += printable(blueprint.text()) + '\n';
  return text;
}

Result<std::string> blueprint_import(Session& session, Arguments& arguments) {
  const std::string name = printable(arguments.word());
  return report(
      "imported",
      TRY(session.client.edit(edit::import_blueprint(name, printable(arguments.rest())))));
}

Result<std::string> trigger_list(Session& session, Arguments& /*none*/) {
  return list_triggers(TRY(session.client.call(client::request::triggers())).triggers());
}

}  // namespace

std::vector<Command> edit_commands() {
  constexpr std::string_view transfer_usage = "X Y Z AMOUNT [RESOURCE] [simulate]";
  std::vector<Command> commands;
  std::ranges::transform(tools, std::back_inserter(commands), command_for);
  commands.insert(
      commands.end(),
      {
          {"preview", "COMMAND", "try one from place to rollback, and change nothing", preview,
           open_ended},
          command_for({"set", "X Y Z PROPERTY VALUE", "change a setting, such as enabled or load"}),
          command_for({"insert", transfer_usage, "put an amount into a pool or a storage"}),
          command_for({"extract", transfer_usage, "take an amount out of one"}),
          command_for({"copy", "X Y Z X Y Z NAME", "keep a box as a blueprint"}),
          {"blueprint list", "", "list your blueprints and the console's", blueprint_list},
          {"blueprint export", "NAME", "show one as a string to pass on", blueprint_export},
          {"blueprint import", "NAME STRING", "keep such a string as a blueprint", blueprint_import,
           open_ended},
          command_for({"blueprint remove", "NAME", "forget one"}),
          command_for({"trigger add",
                       "NAME when CONDITION [for TICKS] [until CONDITION] [do COMMAND]",
                       "fire when X Y Z PROPERTY OP VALUE comes true"}),
          {"trigger list", "", "list your triggers", trigger_list},
          command_for({"trigger remove", "NAME", "remove one"}),
      });
  return commands;
}

}  // namespace busbar::terminal
