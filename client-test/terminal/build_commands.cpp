// The commands that place and break blocks. Each is one edit, so it can be previewed and undone.

#include <fmt/format.h>

#include <array>

#include "client-test/terminal/commands.hpp"
#include "client-test/terminal/tables.hpp"
#include "common/text.hpp"
#include "common/wire.hpp"

namespace busbar::terminal {

namespace edit = client::edit;

namespace {

Result<std::string> read_type(const v1::Content& content, Arguments& arguments) {
  std::vector<std::string_view> names;
  for (const v1::BlockType& type : content.types()) names.emplace_back(type.name());
  const size_t index = TRY(arguments.choice("block type", names));
  return std::string(names[index]);
}

struct Material {
  std::string type;
  std::vector<client::Property> properties;
  bool replace = false;
};

Result<Material> read_material(const Session& session, Arguments& arguments) {
  Material material{TRY(read_type(session.client.mirror().content(), arguments))};
  while (!arguments.empty()) {
    const std::string word = TRY(arguments.name("PROPERTY=VALUE"));
    if (const size_t equals = word.find('='); equals != std::string::npos) {
      material.properties.push_back({word.substr(0, equals), word.substr(equals + 1)});
    } else if (word == "replace") {
      material.replace = true;
    } else {
      return invalid(fmt::format("{} is not PROPERTY=VALUE", quote(word)));
    }
  }
  return material;
}

Result<v1::Edit> read_place(const Session& session, Arguments& arguments) {
  const Position at = TRY(arguments.position(session.you));
  const Material material = TRY(read_material(session, arguments));
  return (material.replace ? edit::replace : edit::place)(at, material.type, material.properties);
}

template <v1::Area::Shape shape>
Result<v1::Edit> read_area(const Session& session, Arguments& arguments) {
  const Position from = TRY(arguments.position(session.you));
  const edit::Area area{from, TRY(arguments.position(session.you)), shape};
  const Material material = TRY(read_material(session, arguments));
  return (material.replace ? edit::overwrite : edit::fill)(area, material.type,
                                                           material.properties);
}

Result<v1::Edit> read_break(const Session& session, Arguments& arguments) {
  const Position from = TRY(arguments.position(session.you));
  if (arguments.empty()) return edit::remove(from);
  return edit::clear({from, TRY(arguments.position(session.you))});
}

Result<v1::Edit> read_paste(const Session& session, Arguments& arguments) {
  const std::string name = TRY(arguments.word("NAME"));
  const Position at = TRY(arguments.position(session.you));
  edit::PasteOptions options;
  while (!arguments.empty()) {
    if (arguments.take("rotate")) {
      options.quarter_turns = static_cast<uint32_t>(
          TRY(arguments.choice("angle", std::array{"0", "90", "180", "270"})));
    } else if (arguments.take("mirror")) {
      const size_t axis = TRY(arguments.choice("axis", std::array{"x", "z"}));
      options.mirror = axis == 0 ? v1::Edit::Paste::MIRROR_X : v1::Edit::Paste::MIRROR_Z;
    } else if (arguments.take("replace")) {
      options.replace = true;
    } else {
      break;
    }
  }
  return edit::paste(name, at, options);
}

template <v1::Edit (*make_edit)()>
Result<v1::Edit> read_nothing(const Session& /*session*/, Arguments& /*arguments*/) {
  return make_edit();
}

Result<v1::Edit> read_rollback(const Session& session, Arguments& arguments) {
  const std::string player = TRY(arguments.word("PLAYER"));
  const auto seconds = static_cast<uint32_t>(TRY(arguments.integer("SECONDS", 0, INT32_MAX)));
  if (arguments.empty()) return edit::rollback(player, seconds);
  const Position centre = TRY(arguments.position(session.you));
  const auto radius = static_cast<uint32_t>(TRY(arguments.integer("RADIUS", 0, max_horizontal)));
  return edit::rollback(player, seconds, edit::Vicinity{centre, radius});
}

struct Tool {
  std::string_view name;
  std::string_view usage;
  std::string_view summary;
  std::string_view verb;  // For what it did.
  Result<v1::Edit> (*read)(const Session&, Arguments&);
};

constexpr std::string_view area_usage = "X Y Z X Y Z TYPE [PROPERTY=VALUE ...] [replace]";
constexpr auto tools = std::to_array<Tool>({
    {"place", "X Y Z TYPE [PROPERTY=VALUE ...] [replace]", "place a block", "placed", read_place},
    {"line", area_usage, "lay a line of blocks", "placed", read_area<v1::Area::SHAPE_LINE>},
    {"route", area_usage, "lay a conduit around what is in the way", "placed",
     read_area<v1::Area::SHAPE_ROUTE>},
    {"box", area_usage, "fill a box", "placed", read_area<v1::Area::SHAPE_BOX>},
    {"hollow", area_usage, "place the sides of a box", "placed",
     read_area<v1::Area::SHAPE_HOLLOW_BOX>},
    {"break", "X Y Z [X Y Z]", "break a block, or a box of them", "broke", read_break},
    {"paste", "NAME X Y Z [rotate 90|180|270] [mirror x|z] [replace]",
     "build a blueprint from its lowest corner", "pasted", read_paste},
    {"undo", "", "take back your last edit", "changed", read_nothing<edit::undo>},
    {"redo", "", "take back your last undo", "changed", read_nothing<edit::redo>},
    {"rollback", "PLAYER SECONDS [X Y Z RADIUS]", "take back a player's edits, as an admin",
     "changed", read_rollback},
});

Result<v1::Edit> read_edit(const Tool& tool, const Session& session, Arguments& arguments) {
  v1::Edit wanted = TRY(tool.read(session, arguments));
  TRY(arguments.finish());
  return wanted;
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

Result<std::string> use_tool(const Tool& tool, Session& session, Arguments& arguments) {
  v1::Edit wanted = TRY(read_edit(tool, session, arguments));
  return report(tool.verb, TRY(session.client.edit(std::move(wanted))));
}

Result<std::string> preview(Session& session, Arguments& arguments) {
  const size_t index = TRY(arguments.choice("building command", tools, &Tool::name));
  v1::Edit wanted = TRY(read_edit(tools[index], session, arguments));
  const v1::Reply reply = TRY(session.client.call(client::request::preview(std::move(wanted))));
  const v1::EditResult& result = reply.preview().result();
  if (result.has_error()) return std::unexpected(decode(result.error()));
  return report("would change", result);
}

}  // namespace

std::vector<Command> build_commands() {
  std::vector<Command> commands;
  commands.reserve(tools.size() + 1);
  for (const Tool& tool : tools)
    commands.push_back({tool.name, tool.usage, tool.summary, std::bind_front(use_tool, tool)});
  commands.push_back(
      {"preview", "COMMAND", "try one from place to rollback, and change nothing", preview});
  return commands;
}

}  // namespace busbar::terminal
