#include "server/simulation/edit_grammar.hpp"

#include <fmt/core.h>

#include <array>
#include <cassert>

#include "common/text.hpp"

namespace busbar {
namespace {

template <bool replace, bool area, Shape shape = Shape::box>
Result<Edit> read_place(Arguments& arguments) {
  Place place{
      .shape = shape, .from = TRY(arguments.position()), .replace = replace, .rebuild = replace};
  place.to = area ? TRY(arguments.position()) : place.from;
  place.type = arguments.word();
  if (!arguments.at_terminal() && parse_integer(place.type, "TYPE", INT32_MIN, INT32_MAX))
    return invalid(
        "expected a type, not a number; fill, place line and place box take two positions");
  while (!arguments.empty()) {
    if (!replace && arguments.take("replace")) {
      place.replace = true;
      continue;
    }
    const std::string_view setting = arguments.word();
    const size_t equals = setting.find('=');
    if (equals == std::string_view::npos) {
      return invalid(
          fmt::format("expected PROPERTY=VALUE, with no spaces, not {}", quote(setting)));
    }
    place.properties.emplace_back(setting.substr(0, equals), setting.substr(equals + 1));
  }
  // A player has `break`, and must not lose blocks to a `place`.
  if (!arguments.at_terminal() && same_word(place.type, "air")) place.replace = true;
  return place;
}

Result<Edit> read_paste(Arguments& arguments) {
  constexpr std::array<std::string_view, 4> angles{"0", "90", "180", "270"};
  Paste paste{.name = std::string(arguments.word()), .replace = true};
  paste.at = TRY(arguments.position());
  if (arguments.take("rotate")) {
    const auto angle = std::ranges::find(angles, arguments.word());
    if (angle == angles.end()) return invalid("rotate takes 90, 180 or 270");
    paste.turning.quarter_turns = static_cast<uint32_t>(angle - angles.begin());
  }
  if (arguments.take("mirror")) {
    const std::string axis = lower_case(arguments.word());
    if (axis != "x" && axis != "z") return invalid("mirror takes x or z");
    paste.turning.mirror = axis == "x" ? Mirror::x : Mirror::z;
  }
  if (!arguments.empty()) {
    return invalid(fmt::format("a paste takes one rotate and one mirror, in that order, not {}",
                               quote(arguments.word())));
  }
  return paste;
}

Result<Edit> read_move(Arguments& arguments) {
  const Position from = TRY(arguments.position());
  const Position to = TRY(arguments.position());
  return Move{from, to, TRY(arguments.position())};
}

template <bool linked>
Result<Edit> read_link(Arguments& arguments) {
  const Position from = TRY(arguments.position());
  return SetLink{from, TRY(arguments.position()), linked};
}

template <Purpose purpose>
Result<Edit> read_revert(Arguments& /*none*/) {
  return Revert{purpose};
}

Result<int64_t> parse_seconds(std::string_view text) {
  constexpr std::string_view units = "smhd";
  constexpr std::array<int64_t, 4> seconds{1, 60, 3600, 86400};
  const size_t unit = units.find(lower_case(text).back());
  const bool bare = unit == std::string_view::npos;
  const Result<int64_t> count =
      parse_integer(text.substr(0, text.size() - !bare), "TIME", 0, INT32_MAX);
  if (!count)
    return invalid(fmt::format("expected a time such as 90s, 15m, 2h or 1d, not {}", quote(text)));
  return *count * (bare ? 1 : seconds[unit]);
}

Result<Edit> read_rollback(Arguments& arguments) {
  Rollback rollback{.player = std::string(arguments.word())};
  rollback.seconds = TRY(parse_seconds(arguments.word()));
  if (arguments.empty()) return rollback;
  if (arguments.size() != 4) return invalid("a rollback's area is X Y Z RADIUS");
  rollback.centre = TRY(arguments.position());
  rollback.radius = static_cast<uint32_t>(TRY(arguments.integer("RADIUS", 0, max_horizontal)));
  return rollback;
}

Result<Edit> read_set(Arguments& arguments) {
  return SetProperty{TRY(arguments.position()), std::string(arguments.word()),
                     std::string(arguments.word())};
}

template <Transfer::Direction direction>
Result<Edit> read_transfer(Arguments& arguments) {
  Transfer transfer{.position = TRY(arguments.position()), .direction = direction};
  transfer.amount = TRY(parse_decimal(arguments.word(), "the amount"));
  if (transfer.amount < 0) return invalid("the amount must not be negative");
  while (!arguments.empty()) {
    if (arguments.take("simulate")) {
      transfer.simulate = true;
    } else if (transfer.resource.empty()) {
      transfer.resource = arguments.word();
    } else {
      return unknown("word", arguments.word(), {"simulate"});
    }
  }
  return transfer;
}

Result<Edit> read_copy(Arguments& arguments) {
  const Position from = TRY(arguments.position());
  return Copy{from, TRY(arguments.position()), std::string(arguments.word())};
}

Result<Edit> read_trigger(Arguments& arguments) {
  return AddTrigger{std::string(arguments.word()), std::string(arguments.rest())};
}

template <typename Removal>
Result<Edit> read_removal(Arguments& arguments) {
  return Removal{std::string(arguments.word())};
}

using enum Transfer::Direction;
constexpr std::string_view block_usage = "X Y Z TYPE [PROPERTY=VALUE...]";
constexpr std::string_view area_usage = "X1 Y1 Z1 X2 Y2 Z2 TYPE [PROPERTY=VALUE...]";
constexpr std::string_view shape_usage = "X1 Y1 Z1 X2 Y2 Z2 TYPE [PROPERTY=VALUE...] [replace]";
constexpr std::string_view transfer_usage = "X Y Z AMOUNT [RESOURCE] [simulate]";

// Where one name begins with another, the longer comes first.
constexpr auto syntaxes = std::to_array<EditSyntax>({
    {"setblock", block_usage, "replaces a block; air breaks it", read_place<true, false>},
    {"fill", area_usage, "replaces all blocks of a box", read_place<true, true>},
    {"place line", shape_usage, "places a line", read_place<false, true, Shape::line>},
    {"place box", shape_usage, "places a box", read_place<false, true>},
    {"place hollow", shape_usage, "places the sides of a box",
     read_place<false, true, Shape::hollow>},
    {"place route", shape_usage, "lays a conduit around what is in the way",
     read_place<false, true, Shape::route>},
    {"place", "X Y Z TYPE [PROPERTY=VALUE...] [replace]", "places where nothing is",
     read_place<false, false>},
    {"set", "X Y Z PROPERTY VALUE", "changes a property", read_set},
    {"insert", transfer_usage, "adds to a pool or a storage", read_transfer<insert>},
    {"extract", transfer_usage, "takes from a pool or a storage", read_transfer<extract>},
    {"copy", "X1 Y1 Z1 X2 Y2 Z2 NAME", "keeps a box as a blueprint", read_copy},
    {"paste", "BLUEPRINT X Y Z [rotate 90|180|270] [mirror x|z]",
     "builds a blueprint from its lowest corner", read_paste},
    {"move", "X1 Y1 Z1 X2 Y2 Z2 X Y Z", "carries a box and its contents to a new lowest corner",
     read_move},
    {"link", "X1 Y1 Z1 X2 Y2 Z2", "joins two conduits across a distance", read_link<true>},
    {"unlink", "X1 Y1 Z1 X2 Y2 Z2", "cuts such a link", read_link<false>},
    {"undo", "", "takes back the console's last edit", read_revert<Purpose::undo>},
    {"redo", "", "takes back the last undo", read_revert<Purpose::redo>},
    {"rollback", "PLAYER TIME [X Y Z RADIUS]",
     "takes back a player's edits of the last 90s, 15m, 2h", read_rollback},
});

constexpr auto other_syntaxes = std::to_array<EditSyntax>({
    {"blueprint remove", "BLUEPRINT", "forgets a blueprint", read_removal<RemoveBlueprint>},
    {"trigger add", "NAME when CONDITION [for TICKS] [until CONDITION] [do COMMAND...]",
     "fires when X Y Z PROPERTY OP VALUE comes true", read_trigger},
    {"trigger remove", "TRIGGER", "removes a trigger", read_removal<RemoveTrigger>},
});

}  // namespace

std::span<const EditSyntax> block_edit_syntaxes() { return syntaxes; }

const EditSyntax& edit_syntax(std::string_view name) {
  const auto found = std::ranges::find(syntaxes, name, &EditSyntax::name);
  if (found != syntaxes.end()) return *found;
  const auto other = std::ranges::find(other_syntaxes, name, &EditSyntax::name);
  assert(other != other_syntaxes.end());
  return *other;
}

Result<Edit> parse_edit(std::string_view line) {
  const Words words = split_words(line.substr(line.starts_with('/') ? 1 : 0));
  Words known;
  for (const EditSyntax& syntax : syntaxes) {
    Arguments arguments(words);
    const Words name = split_words(syntax.name);
    known.push_back(name[0]);
    if (!std::ranges::all_of(name, [&](std::string_view word) { return arguments.take(word); }))
      continue;
    if (fits_usage(syntax.usage, arguments.size())) return syntax.read(arguments);
    return invalid(fmt::format("usage: {} {}", syntax.name, syntax.usage));
  }
  return unknown("edit", Arguments(words).word(), known);
}

std::optional<std::string_view> said_in(std::string_view command) {
  const Words words = split_words(command);
  Arguments arguments(words);
  if (arguments.take("say") || arguments.take("/say")) return arguments.rest();
  return std::nullopt;
}

Result<> check_chat(std::string_view text) {
  constexpr size_t max_bytes = 256;
  if (text.empty()) return invalid("there is nothing to say");
  if (text.size() <= max_bytes) return {};
  return fail(ErrorCode::too_large, fmt::format("a chat message has up to {} bytes", max_bytes));
}

}  // namespace busbar
