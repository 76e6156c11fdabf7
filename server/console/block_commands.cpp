// Commands on blocks and their properties.

#include <fmt/core.h>

#include "common/text.hpp"
#include "server/console/commands.hpp"
#include "server/world/loading.hpp"
#include "server/world/properties.hpp"

namespace busbar::console {
namespace {

using world::World;

Json json_of(const world::Value& value) {
  if (const auto* count = std::get_if<int64_t>(&value)) return *count;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* position = std::get_if<Position>(&value)) return to_json(*position);
  return world::to_string(value);
}

Result<world::Design> read_design(const world::Content& content, Arguments& arguments) {
  world::Design design = default_design(content, TRY(find_type(content, arguments.word())));
  while (!arguments.empty()) {
    const std::string_view setting = arguments.word();
    const size_t equals = setting.find('=');
    if (equals == std::string_view::npos) {
      return invalid(
          fmt::format("expected PROPERTY=VALUE, with no spaces, not {}", quote(setting)));
    }
    TRY(set_property(content, design, setting.substr(0, equals), setting.substr(equals + 1)));
  }
  return design;
}

Result<Answer> fill_box(Session& session, world::Box box, Arguments& arguments) {
  const std::vector<ChunkPos> chunks = chunks_of(box);
  return edit(session, chunks, [&](World& world) -> Result<Answer> {
    const world::Design design = TRY(read_design(*world.content, arguments));
    TRY(check_design(world, design));
    TRY(pin(world, chunks));
    const uint64_t changed = TRY(fill(world, box, design));
    return Answer{changed,
                  fmt::format("{} {} changed", changed, changed == 1 ? "block" : "blocks")};
  });
}

Result<Answer> setblock_command(Session& session, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  return fill_box(session, {position, position}, arguments);
}

Result<Answer> fill_command(Session& session, Arguments& arguments) {
  const Position first = TRY(arguments.position());
  const Position second = TRY(arguments.position());
  return fill_box(session, TRY(world::box_between(first, second)), arguments);
}

Result<Answer> get_command(Session& session, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  return look(session, [&](World& world) -> Result<Answer> {
    return Answer{json_of(TRY(get_property(world, position, arguments.word())))};
  });
}

Result<Answer> set_command(Session& session, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  const std::string_view property = arguments.word();
  return edit(session, {}, [&](World& world) -> Result<Answer> {
    TRY(set_property(world, position, property, arguments.word()));
    return Answer{json_of(TRY(get_property(world, position, property)))};
  });
}

bool matches(const world::Value& value, std::string_view expected, Wide tolerance) {
  const std::string actual = world::to_string(value);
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
      arguments.empty() ? 0 : TRY(world::parse_decimal(arguments.word(), "the tolerance"));
  if (tolerance < 0) return invalid("the tolerance must not be negative");
  return look(session, [&](World& world) -> Result<Answer> {
    const world::Value value = TRY(get_property(world, position, property));
    if (matches(value, expected, tolerance)) return Answer{json_of(value)};
    return invalid(fmt::format("{} at {} is {}, not {}", lower_case(property), to_string(position),
                               world::to_string(value), quote(expected)));
  });
}

Result<Answer> inspect_command(Session& session, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  return look(session, [&](World& world) -> Result<Answer> {
    Json values = Json::object();
    for (const auto& [name, value] : TRY(inspect(world, position))) values[name] = json_of(value);
    return Answer{values};
  });
}

// A word that is no resource may also be a mistyped "simulate".
Result<> check_resource(const world::Content& content, std::string_view word) {
  std::vector<std::string_view> known{"simulate"};
  for (const world::Resource& resource : content.resources) known.push_back(resource.name);
  TRY(find_name("resource", word, known));
  return {};
}

template <world::Transfer::Direction direction>
Result<Answer> transfer_command(Session& session, Arguments& arguments) {
  world::Transfer request{.position = TRY(arguments.position()), .direction = direction};
  request.amount = TRY(world::parse_decimal(arguments.word(), "the amount"));
  while (!arguments.empty()) {
    const std::string_view word = arguments.word();
    if (same_word(word, "simulate")) {
      request.simulate = true;
    } else if (!std::exchange(request.resource, word).empty()) {
      return unknown("word", word, {"simulate"});
    }
  }
  return edit(session, {}, [&](World& world) -> Result<Answer> {
    if (!request.resource.empty()) TRY(check_resource(*world.content, request.resource));
    return Answer{format_amount(TRY(transfer(world, request)))};
  });
}

Result<Answer> scale_command(Session& session, Arguments& arguments) {
  return edit(session, {}, [&](World& world) -> Result<Answer> {
    const TypeId type = TRY(find_type(*world.content, arguments.word()));
    const Wide factor = TRY(world::parse_decimal(arguments.word(), "the factor"));
    TRY(set_scale(world, type, factor));
    return Answer{format_amount(factor)};
  });
}

}  // namespace

void add_block_commands(Registry& registry) {
  using enum world::Transfer::Direction;
  registry.add({"setblock", "X Y Z TYPE [PROPERTY=VALUE...]", "replaces a block; air breaks it",
                setblock_command});
  registry.add({"fill", "X1 Y1 Z1 X2 Y2 Z2 TYPE [PROPERTY=VALUE...]",
                "replaces all blocks of a box", fill_command});
  registry.add({"get", "X Y Z PROPERTY", "reads a property", get_command});
  registry.add({"set", "X Y Z PROPERTY VALUE", "changes a property", set_command});
  registry.add({"expect", "X Y Z PROPERTY VALUE [TOLERANCE]",
                "fails unless a property has that value", expect_command});
  registry.add({"inspect", "X Y Z", "shows every property of a block", inspect_command});
  registry.add({"insert", "X Y Z AMOUNT [RESOURCE] [simulate]", "adds to a pool or a storage",
                transfer_command<insert>});
  registry.add({"extract", "X Y Z AMOUNT [RESOURCE] [simulate]", "takes from a pool or a storage",
                transfer_command<extract>});
  registry.add({"scale", "TYPE FACTOR", "slows all machines of a type, by 0 to 1", scale_command});
}

}  // namespace busbar::console
