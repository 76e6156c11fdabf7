#include "server/simulation/grid/properties.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/text.hpp"
#include "server/simulation/grid/reservoir.hpp"
#include "server/simulation/state/bodies.hpp"
#include "server/simulation/state/figures.hpp"
#include "server/simulation/state/link_ends.hpp"

namespace busbar {
namespace {

// The block that a property is read from.
struct Subject {
  const World& world;
  Position position;
  Block block;
  ResourceId resource = 0;
  Tick tick = world.tick;

  [[nodiscard]] Machine machine() const { return with_figures(world, machine_at(world, position)); }
  [[nodiscard]] NetworkId network() const { return *world.topology.network_at(position); }
  [[nodiscard]] uint64_t size() const { return world.topology.size(network()); }
  [[nodiscard]] const Activity& activity() const { return world.networks[network()].activity; }
  [[nodiscard]] Wide stored() const {
    return level_at(world, reservoir_at(world, position, resource), tick);
  }
  [[nodiscard]] Wide capacity() const {
    return capacity_of(world, reservoir_at(world, position, resource));
  }
};

// The state that a property is written to.
struct Target {
  BlockState& state;
  const BlockType& type;
  ResourceId resource = 0;
  std::string_view name;
};

using KindSet = unsigned;
constexpr KindSet only(Kind kind) { return 1U << static_cast<unsigned>(kind); }
constexpr KindSet conduits = only(Kind::conduit);
constexpr KindSet counters = only(Kind::producer) | only(Kind::consumer);
constexpr KindSet reservoirs = conduits | only(Kind::storage) | only(Kind::converter);
constexpr KindSet machines = counters | only(Kind::storage) | only(Kind::converter);

// Whether a block has a property once, or once for each of its resources.
constexpr bool single = false;
constexpr bool by_resource = true;

// Of a property that a block is built with.
struct Setting {
  Value (*read)(const BlockSpec&) = nullptr;
  // For one of the `MachineSettings`, which blueprints and undo carry from block to block.
  void (*copy)(const MachineSettings& from, MachineSettings& to) = nullptr;
};

struct Property {
  std::string_view name;
  std::string_view help;
  KindSet kinds = 0;
  ValueType type = ValueType::number;
  bool by_resource = false;
  Value (*get)(const Subject&) = nullptr;
  Result<> (*set)(const Target&, std::string_view text) = nullptr;
  // Who may set it. A row has to say so if builders may, since it could make resources.
  Trust trust = Trust::backend;
  Setting setting;
};

Value or_none(OptionalAmount amount) { return amount ? Value{Decimal{*amount}} : Value{"none"}; }

Value value_of(OptionalAmount amount) { return or_none(amount); }
Value value_of(int32_t load) { return Decimal{load}; }
Value value_of(int16_t priority) { return int64_t{priority}; }

template <auto member>
constexpr Setting setting_in{
    [](const BlockSpec& spec) { return value_of(spec.settings.*member); },
    [](const MachineSettings& from, MachineSettings& to) { to.*member = from.*member; }};

Value facing_of(const BlockSpec& spec) {
  return std::string(face_names[index_of(spec.block.facing)]);
}

Value enabled_of(const BlockSpec& spec) { return bool{spec.block.enabled}; }

template <Face face>
Value mode_of(const BlockSpec& spec) {
  return std::string(face_mode_names[static_cast<size_t>(spec.block.mode(face))]);
}

Result<Wide> parse_within(std::string_view text, std::string_view what, Wide max) {
  const Wide value = TRY(parse_decimal(text, what));
  if (value < 0) return invalid(fmt::format("{} must not be negative", what));
  if (value > max) return invalid(fmt::format("{} must be at most {}", what, format_amount(max)));
  return value;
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

Value get_satisfaction(const Subject& s) {
  const Network& network = s.world.networks[s.network()];
  return Decimal{satisfaction_of(network.activity, network.unmet)};
}

Result<> set_stored(const Target& t, std::string_view text) {
  const Wide amount = TRY(parse_decimal(text, "stored"));
  if (amount < 0) return invalid("stored must not be negative");
  std::erase_if(t.state.stored, [&](const auto& entry) { return entry.first == t.resource; });
  t.state.stored.emplace_back(t.resource, amount);
  return {};
}

template <bool giving>
Value get_rate(const Subject& s) {
  const BlockType& type = s.world.type(s.block.type);
  const PortType& port = type.ports[*find_port(type, Use::stores, s.resource)];
  return Decimal{rate_of(port, s.machine().settings, giving)};
}

template <auto setting, Amount max>
Result<> set_or_clear(const Target& t, std::string_view text) {
  t.state.settings.*setting = std::nullopt;
  if (same_word(text, "none")) return {};
  t.state.settings.*setting = static_cast<Amount>(TRY(parse_within(text, t.name, max)));
  return {};
}

template <auto setting, Amount max>
Result<> set_for_storage(const Target& t, std::string_view text) {
  if (is_simple_storage(t.type)) return set_or_clear<setting, max>(t, text);
  return invalid(fmt::format("{} can be set only for a storage of one resource", t.name));
}

Result<> set_load(const Target& t, std::string_view text) {
  t.state.settings.load = static_cast<int32_t>(TRY(parse_within(text, "load", max_load)));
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
  return {face_names[index_of(face)],
          "Which way resources may pass through that face.",
          conduits | machines,
          ValueType::face_mode,
          single,
          [](const Subject& s) { return mode_of<face>({s.block}); },
          [](const Target& t, std::string_view text) -> Result<> {
            t.state.block.set_mode(
                face, static_cast<FaceMode>(TRY(parse_word(text, "a face", face_mode_names))));
            return {};
          },
          Trust::builder,
          {mode_of<face>}};
}

// clang-format off
constexpr std::array properties{
  Property{"block", "The name of the block's type.",
    ~KindSet{0}, ValueType::type, single,
    [](const Subject& s) -> Value { return s.world.type(s.block.type).name; }},
  Property{"size", "The number of conduits in the network.",
    conduits, ValueType::number, single,
    [](const Subject& s) -> Value { return static_cast<int64_t>(s.size()); }},
  Property{"root", "The position of the conduit that names the network.",
    conduits, ValueType::position, single,
    [](const Subject& s) -> Value { return s.world.topology.root(s.network()); }},
  Property{"share", "The network's pool divided by its size.",
    conduits, ValueType::number, by_resource,
    [](const Subject& s) -> Value { return Decimal{s.stored() / s.size()}; }},
  Property{"stored", "The amount in the pool, the storage or the converter's tanks.",
    reservoirs, ValueType::number, by_resource,
    [](const Subject& s) -> Value { return Decimal{s.stored()}; },
    set_stored},
  Property{"capacity", "The most that the pool, the storage or the converter's tanks can hold.",
    reservoirs, ValueType::number, by_resource,
    [](const Subject& s) -> Value { return Decimal{s.capacity()}; },
    set_for_storage<&MachineSettings::capacity, max_capacity>, Trust::backend,
    setting_in<&MachineSettings::capacity>},
  Property{"charge_rate", "The most that the storage takes in a tick.",
    only(Kind::storage), ValueType::number, by_resource, get_rate<false>,
    set_for_storage<&MachineSettings::charge_rate, max_rate>, Trust::backend,
    setting_in<&MachineSettings::charge_rate>},
  Property{"discharge_rate", "The most that the storage gives in a tick.",
    only(Kind::storage), ValueType::number, by_resource, get_rate<true>,
    set_for_storage<&MachineSettings::discharge_rate, max_rate>, Trust::backend,
    setting_in<&MachineSettings::discharge_rate>},
  Property{"fill", "The stored amount as a fraction of the capacity, from 0 to 1.",
    reservoirs, ValueType::number, by_resource, get_fill},
  Property{"supply", "What the producers that touch the network offered in the last tick.",
    conduits, ValueType::number, single,
    [](const Subject& s) -> Value { return Decimal{s.activity().supply}; }},
  Property{"demand", "What the consumers that touch the network asked for in the last tick.",
    conduits, ValueType::number, single,
    [](const Subject& s) -> Value { return Decimal{s.activity().demand}; }},
  Property{"satisfaction", "The fraction of that demand which was met, or 1 if there was none.",
    conduits, ValueType::number, single, get_satisfaction},
  Property{"links", "The number of the conduit's long links.",
    conduits, ValueType::number, single,
    [](const Subject& s) -> Value { return std::ssize(far_ends_of(s.world, s.position)); }},
  Property{"flow", "What the machine gave in the last tick, minus what it took.",
    machines, ValueType::number, by_resource, get_flow},
  Property{"efficiency", "The fraction of its pace at which the machine ran in the last tick.",
    machines, ValueType::number, single,
    [](const Subject& s) -> Value { return Decimal{s.machine().efficiency}; }},
  Property{"total", "All that the machine has made or used so far.",
    counters, ValueType::number, single,
    [](const Subject& s) -> Value { return Decimal{s.machine().ports[0].level.at(s.tick)}; }},
  Property{"budget", "What the machine may still make or use before it stops, or none.",
    counters, ValueType::number_or_none, single,
    [](const Subject& s) { return or_none(budget_of(s.machine(), s.tick)); },
    set_or_clear<&MachineSettings::budget, max_budget>, Trust::backend,
    setting_in<&MachineSettings::budget>},
  Property{"pace", "The amount that takes the place of the machine's rate and load, or none.",
    counters, ValueType::number_or_none, single,
    [](const Subject& s) { return or_none(s.machine().settings.pace); },
    set_or_clear<&MachineSettings::pace, max_rate>, Trust::backend,
    setting_in<&MachineSettings::pace>},
  Property{"load", "The factor by which the machine's rates are multiplied.",
    machines, ValueType::number, single,
    [](const Subject& s) -> Value { return Decimal{s.machine().settings.load}; },
    set_load, Trust::backend, setting_in<&MachineSettings::load>},
  Property{"priority", "The machine's rank in sharing, where higher numbers go first.",
    machines, ValueType::number, single,
    [](const Subject& s) -> Value { return int64_t{s.machine().settings.priority}; },
    set_priority, Trust::builder, setting_in<&MachineSettings::priority>},
  Property{"facing", "The direction in which the machine is turned.",
    machines, ValueType::facing, single,
    [](const Subject& s) { return facing_of({s.block}); },
    set_facing, Trust::builder, {facing_of}},
  Property{"enabled", "Whether the block is switched on.",
    conduits | machines, ValueType::flag, single,
    [](const Subject& s) { return enabled_of({s.block}); },
    set_enabled, Trust::builder, {enabled_of}},
  face_property<Face::east>(), face_property<Face::west>(), face_property<Face::up>(),
  face_property<Face::down>(), face_property<Face::south>(), face_property<Face::north>(),
};
// clang-format on

// A large machine can be read while its lowest corner is loaded.
Result<> check_readable(const World& world, Position position) {
  return find_machine(world, position) ? Result<>() : check_whole(world, position);
}

Result<const Property*> find_property(std::string_view name) {
  return &properties[TRY(
      find_name("property", name.substr(0, name.find('.')), properties, &Property::name))];
}

struct Resolved {
  const Property* property = nullptr;
  ResourceId resource = 0;
};

Result<Resolved> resolve(const Content& content, const BlockType& type, std::string_view name) {
  const size_t dot = name.find('.');
  const Property& property = *TRY(find_property(name));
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

Result<Gauge> gauge(const World& world, Position position, std::string_view name) {
  TRY(check_loaded(world, position));
  const Block block = block_at(world, position);
  const Resolved found = TRY(resolve(*world.content, world.type(block.type), name));
  if (found.property->name != "block") TRY(check_readable(world, position));
  return [&world, position, block, found](Tick tick) {
    return found.property->get({world, position, block, found.resource, tick});
  };
}

Result<Properties> inspect(const World& world, Position position) {
  TRY(check_readable(world, position));
  const Block block = block_at(world, position);
  const BlockType& type = world.type(block.type);
  std::vector<ResourceId> resources;
  for (const PortType& port : type.ports) {
    if (std::ranges::count(resources, port.resource) == 0) resources.push_back(port.resource);
  }

  Properties values;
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
  return property->set({state, type, resource, property->name}, text);
}

std::vector<SettingChange> changed_settings(const BlockSpec& before, const BlockSpec& after) {
  std::vector<SettingChange> changes;
  for (const Property& property : properties) {
    const auto read = property.setting.read;
    if (read == nullptr) continue;
    SettingChange change{property.name, to_string(read(before)), to_string(read(after))};
    if (change.before != change.after) changes.push_back(std::move(change));
  }
  return changes;
}

std::vector<PropertyHelp> property_help() {
  std::vector<PropertyHelp> rows;
  rows.reserve(properties.size());
  for (const Property& property : properties) rows.push_back({property.name, property.help});
  return rows;
}

Result<ValueType> value_type_of(std::string_view name) { return TRY(find_property(name))->type; }

Result<> check_may_set(const Editor& editor, std::string_view name) {
  const Result<const Property*> found = find_property(name);
  if (!found || (*found)->set == nullptr || editor.trust >= (*found)->trust) return {};
  return check_trusted(editor, name);
}

Result<> check_may_change(const Editor& editor, const MachineSettings& from,
                          const MachineSettings& to) {
  if (from == to) return {};
  for (const Property& property : properties | std::views::reverse) {
    MachineSettings changed = from;
    if (property.setting.copy != nullptr) property.setting.copy(to, changed);
    if (changed != from) TRY(check_may_set(editor, property.name));
  }
  return {};
}

MachineSettings settable_part(const Editor& editor, const MachineSettings& settings,
                              const MachineSettings& others) {
  if (editor.is_trusted()) return settings;
  MachineSettings part = others;
  for (const Property& property : properties) {
    if (property.setting.copy != nullptr && editor.trust >= property.trust)
      property.setting.copy(settings, part);
  }
  return part;
}

}  // namespace busbar
