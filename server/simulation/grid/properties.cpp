#include "server/simulation/grid/properties.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/text.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/grid/reservoir.hpp"
#include "server/simulation/state/bodies.hpp"

namespace busbar {
namespace {

// The block that a property is read from.
struct Subject {
  const World& world;
  Position position;
  Block block;
  ResourceId resource = 0;
  Tick tick = world.tick;

  [[nodiscard]] const Machine& machine() const {
    return world.machines[machine_at(world, position)];
  }
  [[nodiscard]] NetworkId network() const { return *world.topology.network_at(position); }
  [[nodiscard]] uint64_t size() const { return world.topology.size(network()); }
  [[nodiscard]] Wide stored() const {
    return level_at(world, reservoir_at(world, position, resource), tick);
  }
  [[nodiscard]] Wide capacity() const {
    return capacity_of(world, reservoir_at(world, position, resource));
  }
};

// The design that a property is written to.
struct Target {
  BlockState& state;
  const BlockType& type;
  ResourceId resource = 0;
};

using KindSet = unsigned;
constexpr KindSet only(Kind kind) { return 1U << static_cast<unsigned>(kind); }
constexpr KindSet conduits = only(Kind::conduit);
constexpr KindSet counters = only(Kind::producer) | only(Kind::consumer);
constexpr KindSet reservoirs = conduits | only(Kind::storage) | only(Kind::converter);
constexpr KindSet machines = counters | only(Kind::storage) | only(Kind::converter);

struct Property {
  std::string_view name;
  KindSet kinds = 0;
  bool by_resource = false;
  Value (*get)(const Subject&) = nullptr;
  Result<> (*set)(const Target&, std::string_view text) = nullptr;
};

Result<Wide> parse_within(std::string_view text, std::string_view what, Wide max) {
  const Wide value = TRY(parse_decimal(text, what));
  if (value < 0) return invalid(fmt::format("{} must not be negative", what));
  if (value > max) return invalid(fmt::format("{} must be at most {}", what, format_amount(max)));
  return value;
}

template <size_t count>
Result<size_t> parse_word(std::string_view text, std::string_view what,
                          const std::array<std::string_view, count>& words) {
  if (const auto index = find_name(what, text, words)) return index;
  return invalid(
      fmt::format("{} must be one of {}, not {}", what, fmt::join(words, ", "), quote(text)));
}

Value get_fill(const Subject& s) {
  const Wide capacity = s.capacity();
  return Decimal{capacity > 0 ? std::min<Wide>(s.stored() * unit / capacity, unit) : 0};
}

Value get_flow(const Subject& s) {
  const std::vector<PortType>& ports = s.world.type(s.block.type).ports;
  Wide flow = 0;
  for (size_t i = 0; i < ports.size(); ++i) {
    if (ports[i].resource == s.resource) flow += s.machine().ports[i].flow;
  }
  return Decimal{flow};
}

Value get_budget(const Subject& s) {
  const std::optional<Amount> budget = budget_of(s.machine(), s.tick);
  return budget ? Value{Decimal{*budget}} : Value{"none"};
}

Result<> set_stored(const Target& t, std::string_view text) {
  const Wide amount = TRY(parse_decimal(text, "stored"));
  if (amount < 0) return invalid("stored must not be negative");
  std::erase_if(t.state.stored, [&](const auto& entry) { return entry.first == t.resource; });
  t.state.stored.emplace_back(t.resource, amount);
  return {};
}

Result<> set_budget(const Target& t, std::string_view text) {
  t.state.settings.budget.reset();
  if (same_word(text, "none")) return {};
  t.state.settings.budget = static_cast<Amount>(TRY(parse_within(text, "budget", max_budget)));
  return {};
}

Result<> set_load(const Target& t, std::string_view text) {
  t.state.settings.load = static_cast<Amount>(TRY(parse_within(text, "load", max_load)));
  return {};
}

Result<> set_priority(const Target& t, std::string_view text) {
  t.state.settings.priority =
      static_cast<int16_t>(TRY(parse_integer(text, "priority", -max_priority, max_priority)));
  return {};
}

Result<> set_facing(const Target& t, std::string_view text) {
  t.state.block.facing = all_faces[TRY(parse_word(text, "facing", face_names))];
  return {};
}

Result<> set_enabled(const Target& t, std::string_view text) {
  t.state.block.enabled = TRY(parse_flag(text, "enabled"));
  return {};
}

template <Face face>
constexpr Property face_property() {
  return {face_names[index_of(face)], conduits | machines, false,
          [](const Subject& s) -> Value {
            return std::string(face_mode_names[static_cast<size_t>(s.block.mode(face))]);
          },
          [](const Target& t, std::string_view text) -> Result<> {
            const auto mode =
                static_cast<FaceMode>(TRY(parse_word(text, "a face", face_mode_names)));
            if (t.type.kind == Kind::conduit && mode != FaceMode::both && mode != FaceMode::off) {
              return invalid("a conduit's face is both or off");
            }
            t.state.block.set_mode(face, mode);
            return {};
          }};
}

// clang-format off
constexpr std::array properties{
  Property{"block", ~KindSet{0}, false, [](const Subject& s) -> Value { return s.world.type(s.block.type).name; }},
  Property{"size", conduits, false, [](const Subject& s) -> Value { return static_cast<int64_t>(s.size()); }},
  Property{"root", conduits, false, [](const Subject& s) -> Value { return s.world.topology.root(s.network()); }},
  Property{"share", conduits, true, [](const Subject& s) -> Value { return Decimal{s.stored() / s.size()}; }},
  Property{"stored", reservoirs, true, [](const Subject& s) -> Value { return Decimal{s.stored()}; }, set_stored},
  Property{"capacity", reservoirs, true, [](const Subject& s) -> Value { return Decimal{s.capacity()}; }},
  Property{"fill", reservoirs, true, get_fill},
  Property{"flow", machines, true, get_flow},
  Property{"efficiency", machines, false, [](const Subject& s) -> Value { return Decimal{s.machine().efficiency}; }},
  Property{"total", counters, false, [](const Subject& s) -> Value { return Decimal{s.machine().ports[0].level.at(s.tick)}; }},
  Property{"budget", counters, false, get_budget, set_budget},
  Property{"load", machines, false, [](const Subject& s) -> Value { return Decimal{s.machine().load}; }, set_load},
  Property{"priority", machines, false, [](const Subject& s) -> Value { return int64_t{s.machine().priority}; }, set_priority},
  Property{"facing", machines, false, [](const Subject& s) -> Value { return std::string(face_names[index_of(s.block.facing)]); }, set_facing},
  Property{"enabled", conduits | machines, false, [](const Subject& s) -> Value { return bool{s.block.enabled}; }, set_enabled},
  face_property<Face::east>(), face_property<Face::west>(), face_property<Face::up>(),
  face_property<Face::down>(), face_property<Face::south>(), face_property<Face::north>(),
};
// clang-format on

// A large machine can be read while its lowest corner is loaded.
Result<> check_readable(const World& world, Position position) {
  return find_machine(world, position) ? Result<>() : check_whole(world, position);
}

struct Resolved {
  const Property* property = nullptr;
  ResourceId resource = 0;
};

Result<Resolved> resolve(const Content& content, const BlockType& type, std::string_view name) {
  const size_t dot = name.find('.');
  const Property& property =
      properties[TRY(find_name("property", name.substr(0, dot), properties, &Property::name))];
  if ((property.kinds & only(type.kind)) == 0) {
    return invalid(fmt::format("{} has no property {}", type.name, property.name));
  }
  if (dot == std::string_view::npos && !property.by_resource) return Resolved{&property};
  const std::string_view resource = dot == std::string_view::npos ? "" : name.substr(dot + 1);
  return Resolved{&property, TRY(choose_resource(content, type, resource))};
}

}  // namespace

std::string to_string(const Value& value) {
  if (const auto* decimal = std::get_if<Decimal>(&value))
    return format_amount(decimal->thousandths);
  if (const auto* count = std::get_if<int64_t>(&value)) return std::to_string(*count);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* p = std::get_if<Position>(&value))
    return fmt::format("{},{},{}", p->x, p->y, p->z);
  return std::get<std::string>(value);
}

Result<Value> get_property(const World& world, Position position, std::string_view name) {
  return TRY(gauge(world, position, name))(world.tick);
}

Result<Gauge> gauge(const World& world, Position position, std::string_view name) {
  TRY(check_loaded(world, position));
  const Block block = block_at(world, position);
  const Resolved found = TRY(resolve(*world.content, world.type(block.type), name));
  if (found.property->name != "block") TRY(check_readable(world, position));
  return [&world, position, block, found](Tick tick) {
    return found.property->get({world, position, block, found.resource, tick});
  };
}

Result<std::vector<std::pair<std::string, Value>>> inspect(const World& world, Position position) {
  TRY(check_readable(world, position));
  const Block block = block_at(world, position);
  const BlockType& type = world.type(block.type);
  std::vector<ResourceId> resources;
  for (const PortType& port : type.ports) {
    if (std::ranges::count(resources, port.resource) == 0) resources.push_back(port.resource);
  }

  std::vector<std::pair<std::string, Value>> values;
  for (const Property& property : properties) {
    if ((property.kinds & only(type.kind)) == 0) continue;
    if (!property.by_resource) {
      values.emplace_back(property.name, property.get({world, position, block}));
      continue;
    }
    for (const ResourceId resource : resources) {
      std::string name(property.name);
      if (resources.size() > 1) name += "." + world.content->resources[resource].name;
      values.emplace_back(std::move(name), property.get({world, position, block, resource}));
    }
  }
  return values;
}

Result<> set_property(const Content& content, BlockState& state, std::string_view name,
                      std::string_view text) {
  const BlockType& type = content.types[state.block.type];
  const auto [property, resource] = TRY(resolve(content, type, name));
  if (property->set == nullptr) return invalid(fmt::format("{} cannot be set", property->name));
  return property->set({state, type, resource}, text);
}

Result<> set_property(World& world, Position position, std::string_view name, std::string_view text,
                      Purpose purpose) {
  TRY(check_whole(world, position));
  BlockState state = state_at(world, position);
  TRY(set_property(*world.content, state, name, text));
  return set_state(world, position, state, purpose);
}

std::vector<std::string_view> property_names() {
  std::vector<std::string_view> names(properties.size());
  std::ranges::transform(properties, names.begin(), &Property::name);
  return names;
}

bool makes_resources(std::string_view property) {
  const std::string name = lower_case(property.substr(0, property.find('.')));
  return name == "stored" || name == "load" || name == "budget";
}

Result<bool> parse_flag(std::string_view text, std::string_view what) {
  constexpr std::array<std::string_view, 2> flags{"true", "false"};
  return TRY(parse_word(text, what, flags)) == 0;
}

Result<Wide> parse_decimal(std::string_view text, std::string_view what) {
  if (const std::optional<Wide> value = parse_amount(text)) return *value;
  return invalid(fmt::format("{} must be a number with up to three decimals, such as 2.5, not {}",
                             what, quote(text)));
}

}  // namespace busbar
