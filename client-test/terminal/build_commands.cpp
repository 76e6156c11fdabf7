// The commands that change the world.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>

#include "client-test/terminal/commands.hpp"
#include "common/text.hpp"
#include "common/wire.hpp"

namespace busbar::terminal {
namespace {

namespace edit = client::edit;

// More than a view is wide, and few enough edits for one request.
constexpr int32_t max_line_blocks = 256;

Result<std::vector<Position>> straight_line(Position from, Position to) {
  const Position span{to.x - from.x, to.y - from.y, to.z - from.z};
  const int32_t length = std::max({std::abs(span.x), std::abs(span.y), std::abs(span.z)});
  if (std::abs(span.x) + std::abs(span.y) + std::abs(span.z) != length) {
    return invalid("a line is straight: its ends may differ in only one of X, Y and Z");
  }
  if (length >= max_line_blocks) {
    return invalid(fmt::format("a line has at most {} blocks", max_line_blocks));
  }
  std::vector<Position> line{from};
  while (line.back() != to) {
    line.push_back(line.back() + Position{span.x / length, span.y / length, span.z / length});
  }
  return line;
}

Result<std::string> read_type(const v1::Content& content, Arguments& arguments) {
  std::vector<std::string_view> names;
  for (const v1::BlockType& type : content.types()) names.emplace_back(type.name());
  const size_t index = TRY(arguments.choice("block type", names));
  return std::string(names[index]);
}

Result<std::vector<client::Property>> read_properties(Arguments& arguments) {
  std::vector<client::Property> properties;
  while (!arguments.empty()) {
    const std::string pair = TRY(arguments.name("PROPERTY=VALUE"));
    const size_t equals = pair.find('=');
    if (equals == std::string::npos) {
      return invalid(fmt::format("{} is not PROPERTY=VALUE", quote(pair)));
    }
    properties.push_back({pair.substr(0, equals), pair.substr(equals + 1)});
  }
  return properties;
}

// Each edit succeeds or fails by itself, so a line can be laid in part.
Result<std::string> change_blocks(Session& session, std::vector<v1::Edit> edits,
                                  std::string_view verb) {
  const v1::Reply reply = TRY(session.client.call(client::request::edits(std::move(edits))));
  uint64_t changed = 0;
  std::vector<Error> errors;
  for (const v1::EditResult& result : reply.edits().results()) {
    changed += result.changed();
    if (result.has_error()) errors.push_back(decode(result.error()));
  }
  const std::string done = fmt::format("{} {} block{}", verb, changed, changed == 1 ? "" : "s");
  if (errors.empty()) return done + "\n";
  if (changed == 0) return std::unexpected(errors.front());
  return invalid(
      fmt::format("{}, but not {} more: {}", done, errors.size(), errors.front().message));
}

Result<std::string> place_all(Session& session, const std::vector<Position>& positions,
                              Arguments& arguments) {
  const std::string type = TRY(read_type(session.client.mirror().content(), arguments));
  const std::vector<client::Property> properties = TRY(read_properties(arguments));
  std::vector<v1::Edit> edits;
  edits.reserve(positions.size());
  for (const Position at : positions) edits.push_back(edit::place(at, type, properties));
  return change_blocks(session, std::move(edits), "placed");
}

Result<std::string> place(Session& session, Arguments& arguments) {
  const Position at = TRY(arguments.position(session.you));
  return place_all(session, {at}, arguments);
}

Result<std::string> line(Session& session, Arguments& arguments) {
  const Position from = TRY(arguments.position(session.you));
  const Position to = TRY(arguments.position(session.you));
  const std::vector<Position> positions = TRY(straight_line(from, to));
  return place_all(session, positions, arguments);
}

Result<std::string> break_blocks(Session& session, Arguments& arguments) {
  const Position from = TRY(arguments.position(session.you));
  const Position to = arguments.empty() ? from : TRY(arguments.position(session.you));
  TRY(arguments.finish());
  const std::vector<Position> positions = TRY(straight_line(from, to));
  std::vector<v1::Edit> edits;
  edits.reserve(positions.size());
  for (const Position at : positions) edits.push_back(edit::remove(at));
  return change_blocks(session, std::move(edits), "broke");
}

Result<std::string> set(Session& session, Arguments& arguments) {
  const Position at = TRY(arguments.position(session.you));
  const std::string name = TRY(arguments.name("PROPERTY"));
  const std::string value = TRY(arguments.word("VALUE"));
  TRY(arguments.finish());
  TRY(session.client.edit(edit::set(at, {name, value})));
  return fmt::format("set {} to {}\n", name, value);
}

Result<edit::Transfer> read_transfer(Arguments& arguments) {
  const std::string text = TRY(arguments.word("AMOUNT"));
  const std::optional<Wide> amount = parse_amount(text);
  if (!amount || *amount < 0 || *amount > std::numeric_limits<Amount>::max()) {
    return invalid(fmt::format("AMOUNT must be a number such as 2 or 0.125, not {}", quote(text)));
  }
  edit::Transfer transfer{.amount = static_cast<Amount>(*amount)};
  if (!arguments.empty()) transfer.resource = TRY(arguments.name("RESOURCE"));
  if (transfer.resource == "simulate") {
    transfer = {.amount = transfer.amount, .simulate = true};
  } else if (!arguments.empty()) {
    TRY(arguments.choice("word", std::array{"simulate"}));
    transfer.simulate = true;
  }
  TRY(arguments.finish());
  return transfer;
}

template <v1::Edit (*make_edit)(Position, const edit::Transfer&)>
Result<std::string> transfer(Session& session, Arguments& arguments) {
  const Position at = TRY(arguments.position(session.you));
  const edit::Transfer asked = TRY(read_transfer(arguments));
  const v1::EditResult result = TRY(session.client.edit(make_edit(at, asked)));
  return fmt::format("{} {}\n", asked.simulate ? "would move" : "moved",
                     format_amount(result.moved()));
}

constexpr std::string_view transfer_usage = "X Y Z AMOUNT [RESOURCE] [simulate]";
constexpr std::array building{
    Command{"place", "X Y Z TYPE [PROPERTY=VALUE ...]", "place a block", place},
    Command{"line", "X Y Z X Y Z TYPE [PROPERTY=VALUE ...]", "lay a straight line of blocks", line},
    Command{"break", "X Y Z [X Y Z]", "break a block, or a straight line of them", break_blocks},
    Command{"set", "X Y Z PROPERTY VALUE", "change a setting, such as enabled or load", set},
    Command{"insert", transfer_usage, "put an amount into a pool or a storage",
            transfer<edit::insert>},
    Command{"extract", transfer_usage, "take an amount out of one", transfer<edit::extract>},
};

}  // namespace

std::span<const Command> build_commands() { return building; }

}  // namespace busbar::terminal
