// Resources and types.

#include "common/text.hpp"
#include "common/toml_field.hpp"
#include "sdk/c/src/world.hpp"
#include "server/format/snapshot.hpp"

namespace busbar::library {
namespace {

static_assert(BUSBAR_CONDUCTS == std::to_underlying(Use::conducts) &&
              BUSBAR_STORES == std::to_underlying(Use::stores));

std::unexpected<Error> too_many(std::string_view what, size_t limit) {
  return fail(ErrorCode::too_large, fmt::format("a world can have {} {}", limit, what));
}

// Where a definition goes: the index of the one that it replaces, or else the end.
Result<size_t> index_for(const Content& content, const Resource& resource) {
  const size_t index = std::ranges::find(content.resources, resource.name, &Resource::name) -
                       content.resources.begin();
  if (index >= max_resources) return too_many("resources", max_resources);
  return index;
}

Result<size_t> index_for(const Content& content, const BlockType& type) {
  std::optional<size_t> index;
  std::vector<std::string> names{type.name};
  names.insert(names.end(), type.aliases.begin(), type.aliases.end());
  for (const std::string& name : names) {
    const std::optional<TypeId> owner = type_named(content, name);
    if (!owner || owner == index) continue;
    // A type takes over the blocks that a snapshot has under one of its aliases.
    const BlockType& known = content.types[*owner];
    if (index || (known.name != type.name && !known.missing))
      return invalid(fmt::format("'{}' is a name of {} already", name, known.name));
    index = owner;
  }
  if (!index && content.types.size() > max_types) return too_many("types", max_types);
  return index.value_or(content.types.size());
}

template <typename Definition>
void put(std::vector<Definition>& definitions, size_t index, Definition definition) {
  definitions.resize(std::max(definitions.size(), index + 1));
  definitions[index] = std::move(definition);
}

bool changes_placed_blocks(const busbar_world& world, const Content& content) {
  const Content& old = *world.content;
  for (size_t type = air + 1; type < old.types.size(); ++type) {
    if (world.simulation.was_ever_placed(static_cast<TypeId>(type)) &&
        (content.types[type] != old.types[type] || content.direct_contacts != old.direct_contacts))
      return true;
  }
  return false;
}

// Blocks meet a changed type as they do when a server opens their save under another pack.
Result<> change_content(busbar_world& world, Content content) {
  if (changes_placed_blocks(world, content))
    return restore(world, format::write_world(world.simulation), content);
  extend_content(world, std::move(content));
  return {};
}

Result<PortType> port_from(const Content& content, const busbar_port& given) {
  TRY(check_within("use", given.use, BUSBAR_CONDUCTS, BUSBAR_STORES));
  TRY(check_within("rate", given.rate, 0, max_rate));
  PortType port{static_cast<Use>(given.use), TRY(resource_from(content, given.resource)),
                given.rate, given.capacity};
  const bool stores = port.use == Use::stores;
  const Amount most = stores ? max_capacity : port.use == Use::conducts ? max_buffer : 0;
  TRY(check_within("capacity", given.capacity, 0, most));
  TRY(check_within("discharge_rate", given.discharge_rate, 0, stores ? max_rate : 0));
  if (given.discharge_rate != 0 && given.discharge_rate != given.rate)
    port.discharge_rate = given.discharge_rate;
  return port;
}

Result<> read_ports(const Content& content, std::span<const busbar_port> ports, BlockType& type) {
  for (size_t i = 0; i < ports.size(); ++i) {
    const PortType port = TRY(in_entry("ports", i, port_from(content, ports[i])));
    if (find_port(type, port.use, port.resource))
      return invalid(fmt::format("ports[{}] repeats the use and the resource of another", i));
    type.ports.insert(std::ranges::upper_bound(type.ports, port.use, {}, &PortType::use), port);
    type.kind = TRY(kind_of(type.ports));
  }
  if (type.kind == Kind::conduit && ports.size() > 1) return invalid("a conduit has one port");
  return {};
}

Result<> read_options(const busbar_type_options& options, BlockType& type) {
  TRY(check_struct_size(options.struct_size, sizeof options));
  TRY(check_within("priority", options.priority, -max_priority, max_priority));
  for (const int32_t length : options.size) TRY(check_within("size", length, 0, max_extent));
  TRY(check_within("reach", options.reach, 0, max_reach));
  TRY(check_within("covers", options.covers, 0, max_covers));
  TRY(check_within("tank", options.tank, 0, max_tank));
  const auto length = [&](int axis) {
    return static_cast<uint8_t>(std::max(options.size[axis], 1));
  };
  type.priority = static_cast<int16_t>(options.priority);
  type.size = {length(0), length(1), length(2)};
  type.reach = static_cast<uint16_t>(options.reach);
  type.covers = static_cast<uint8_t>(options.covers);
  type.tank = static_cast<uint16_t>(std::max(options.tank, 1));
  type.surplus = options.surplus != 0;
  return check_keys_fit_kind(type);
}

Result<size_t> define(busbar_world& world, BlockType type) {
  const size_t index = TRY(index_for(*world.content, type));
  if (index == world.content->types.size()) {
    world.content->types.push_back(std::move(type));
    world.simulation.extend_content(world.content);
    return index;
  }
  type.aliases = world.content->types[index].aliases;
  if (type == world.content->types[index]) return index;
  Content content = *world.content;
  content.types[index] = std::move(type);
  TRY(change_content(world, std::move(content)));
  return index;
}

Result<> define(busbar_world& world, Content pack) {
  Content content = *world.content;
  content.direct_contacts &= pack.direct_contacts;
  std::vector<ResourceId> ids;
  for (Resource& resource : pack.resources) {
    ids.push_back(static_cast<ResourceId>(TRY(index_for(content, resource))));
    put(content.resources, ids.back(), std::move(resource));
  }
  for (BlockType& type : std::span(pack.types).subspan(air + 1)) {
    for (PortType& port : type.ports) port.resource = ids[port.resource];
    const size_t index = TRY(index_for(content, type));
    put(content.types, index, std::move(type));
  }
  return change_content(world, std::move(content));
}

// The console takes an unknown name for any other mistake, but a game can ask whether one exists.
Result<> write_id(const Result<uint16_t>& found, int32_t& id) {
  if (!found) return fail(ErrorCode::not_found, found.error().message);
  id = *found;
  return {};
}

}  // namespace
}  // namespace busbar::library

using namespace busbar;
using namespace busbar::library;

busbar_result busbar_define_resource(busbar_world* world, const char* name, const char* unit,
                                     int32_t* resource) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"name", name}, {"unit", unit}, {"resource", resource}}));
    TRY(check_content_name(name, "a resource's name"));
    if (same_word(name, "simulate")) return invalid("'simulate' is a word of the console");
    Resource defined{lower_case(name), printable(unit)};
    const size_t index = TRY(index_for(*world->content, defined));
    put(world->content->resources, index, std::move(defined));
    world->simulation.extend_content(world->content);
    *resource = static_cast<int32_t>(index);
    return {};
  });
}

busbar_result busbar_define_type(busbar_world* world, const char* name, const busbar_port* ports,
                                 size_t port_count, const busbar_type_options* options,
                                 int32_t* type) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"name", name}, {"type", type}}));
    TRY(check_content_name(name, "a block type's name"));
    if (same_word(name, "air")) return invalid("'air' is built in");
    BlockType defined{.name = lower_case(name)};
    TRY(read_ports(*world->content, TRY(array_of("ports", ports, port_count)), defined));
    if (options != nullptr) TRY(read_options(*options, defined));
    *type = static_cast<int32_t>(TRY(define(*world, std::move(defined))));
    return {};
  });
}

busbar_result busbar_define_pack(busbar_world* world, const char* toml) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"toml", toml}}));
    const std::string_view text = toml;
    if (text.size() > max_toml_bytes)
      return fail(ErrorCode::too_large, fmt::format("pack: larger than {} bytes", max_toml_bytes));
    return define(*world, TRY(parse_content(text, "pack")));
  });
}

busbar_result busbar_define_default_pack(busbar_world* world) {
  return guarded(world, [&] { return define(*world, default_content()); });
}

busbar_result busbar_set_direct_contacts(busbar_world* world, int32_t enabled) {
  return guarded(world, [&] {
    Content content = *world->content;
    content.direct_contacts = enabled != 0;
    return change_content(*world, std::move(content));
  });
}

busbar_result busbar_find_resource(busbar_world* world, const char* name, int32_t* resource) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"name", name}, {"resource", resource}}));
    return write_id(find_resource(*world->content, name), *resource);
  });
}

busbar_result busbar_find_type(busbar_world* world, const char* name, int32_t* type) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"name", name}, {"type", type}}));
    return write_id(find_type(*world->content, name), *type);
  });
}

busbar_result busbar_resource_name(busbar_world* world, int32_t resource, const char** name) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"name", name}}));
    const Content& content = *world->content;
    world->outputs.resource_name = content.resources[TRY(resource_from(content, resource))].name;
    *name = world->outputs.resource_name.c_str();
    return {};
  });
}

busbar_result busbar_type_name(busbar_world* world, int32_t type, const char** name) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"name", name}}));
    world->outputs.type_name = world->content->types[TRY(type_from(*world->content, type))].name;
    *name = world->outputs.type_name.c_str();
    return {};
  });
}
