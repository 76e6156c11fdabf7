// Commands on the properties of blocks and types.

#include <fmt/core.h>

#include "common/text.hpp"
#include "server/console/commands.hpp"
#include "server/simulation/grid/properties.hpp"

namespace busbar::console {
namespace {

Result<Answer> get_command(Session& session, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  return look(session, [&](World& world) -> Result<Answer> {
    return Answer{to_json(TRY(get_property(world, position, arguments.word())))};
  });
}

bool matches(const Value& value, std::string_view expected, Wide tolerance) {
  const std::string actual = to_string(value);
  const std::optional<Wide> ours = parse_amount(actual);
  const std::optional<Wide> theirs = parse_amount(expected);
  if (!ours || !theirs) return same_word(actual, expected);
  return *ours - *theirs <= tolerance && *theirs - *ours <= tolerance;
}

Result<Answer> expect_command(Session& session, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  const std::string_view property = arguments.word();
  const std::string_view expected = arguments.word();
  const Wide tolerance =
      arguments.empty() ? 0 : TRY(parse_decimal(arguments.word(), "the tolerance"));
  if (tolerance < 0) return invalid("the tolerance must not be negative");
  return look(session, [&](World& world) -> Result<Answer> {
    const Value value = TRY(get_property(world, position, property));
    if (matches(value, expected, tolerance)) return Answer{to_json(value)};
    return invalid(fmt::format("{} at {} is {}, not {}", lower_case(property), to_string(position),
                               to_string(value), quote(expected)));
  });
}

Result<Answer> inspect_command(Session& session, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  return look(session, [&](World& world) -> Result<Answer> {
    Json values = Json::object();
    for (const auto& [name, value] : TRY(inspect(world, position))) values[name] = to_json(value);
    return Answer{values};
  });
}

Result<Answer> scale_command(Session& session, Arguments& arguments) {
  return edit(session, {}, [&](World& world) -> Result<Answer> {
    const TypeId type = TRY(find_type(*world.content, arguments.word()));
    const Wide factor = TRY(parse_decimal(arguments.word(), "the factor"));
    TRY(set_scale(world, type, factor));
    return Answer{format_amount(factor)};
  });
}

}  // namespace

void add_block_commands(Registry& registry) {
  registry.add({"get", "X Y Z PROPERTY", "reads a property", get_command});
  registry.add({"expect", "X Y Z PROPERTY VALUE [TOLERANCE]",
                "fails unless a property has that value", expect_command});
  registry.add({"inspect", "X Y Z", "shows every property of a block", inspect_command});
  registry.add({"scale", "TYPE FACTOR", "slows all machines of a type, by 0 to 1", scale_command});
}

}  // namespace busbar::console
