// Commands on the properties of blocks and types.

#include <fmt/core.h>

#include "common/text.hpp"
#include "server/console/world/command.hpp"

namespace busbar::console {
namespace {

Result<Answer> get_command(WorldAccess& access, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  return access.look([&](Simulation& world) -> Result<Answer> {
    return Answer{to_json(TRY(world.property(position, arguments.word())))};
  });
}

bool matches(const Value& value, std::string_view expected, Wide tolerance) {
  const std::string actual = to_string(value);
  const std::optional<Wide> ours = parse_amount(actual);
  const std::optional<Wide> theirs = parse_amount(expected);
  if (!ours || !theirs) return same_word(actual, expected);
  return *ours - *theirs <= tolerance && *theirs - *ours <= tolerance;
}

Result<Answer> expect_command(WorldAccess& access, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  const std::string_view property = arguments.word();
  const std::string_view expected = arguments.word();
  const Wide tolerance =
      arguments.empty() ? 0 : TRY(parse_decimal(arguments.word(), "the tolerance"));
  if (tolerance < 0) return invalid("the tolerance must not be negative");
  return access.look([&](Simulation& world) -> Result<Answer> {
    const Value value = TRY(world.property(position, property));
    if (matches(value, expected, tolerance)) return Answer{to_json(value)};
    return invalid(fmt::format("{} at {} is {}, not {}", lower_case(property), to_string(position),
                               to_string(value), quote(expected)));
  });
}

Result<Answer> inspect_command(WorldAccess& access, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  return access.look([&](Simulation& world) -> Result<Answer> {
    Json values = Json::object();
    for (const auto& [name, value] : TRY(world.properties(position))) values[name] = to_json(value);
    return Answer{values};
  });
}

Result<Answer> scale_command(WorldAccess& access, Arguments& arguments) {
  return access.change(Scale(), [&](Simulation& world) -> Result<Answer> {
    const std::string type(arguments.word());
    TRY(find_type(world.content(), type));  // A bad type is named before a bad factor.
    const Wide factor = TRY(parse_decimal(arguments.word(), "the factor"));
    Editor editor = access.editor();
    TRY(world.apply(editor, Scale{type, factor}));
    return Answer{format_amount(factor)};
  });
}

}  // namespace

WorldCommands block_commands() {
  return {
      {"get", "X Y Z PROPERTY", "reads a property", get_command},
      {"expect", "X Y Z PROPERTY VALUE [TOLERANCE]", "fails unless a property has that value",
       expect_command},
      {"inspect", "X Y Z", "shows every property of a block", inspect_command},
      {"scale", "TYPE FACTOR", "slows all machines of a type, by 0 to 1", scale_command},
  };
}

}  // namespace busbar::console
