#include "server/format/content.hpp"

#include <algorithm>

#include "common/text.hpp"
#include "server/format/values.hpp"

namespace busbar::format {
namespace {

void write_resource(Writer& out, const Resource& resource) {
  out.text(field::resource::name, resource.name);
  out.text(field::resource::unit, resource.unit);
}

Result<Resource> read_resource(Reader in) {
  Resource resource{in.text(field::resource::name), in.text(field::resource::unit)};
  if (!is_content_name(resource.name)) return malformed("a resource has an impossible name");
  return resource;
}

void write_port(Writer& out, const PortType& port) {
  out.number(field::port::use, std::to_underlying(port.use));
  out.number(field::port::resource, port.resource);
  out.number(field::port::rate, port.rate);
  out.number(field::port::capacity, port.capacity);
  if (port.discharge_rate) out.optional_number(field::port::discharge_rate, *port.discharge_rate);
}

Result<PortType> read_port(Reader in, size_t resources) {
  const uint64_t use = in.number(field::port::use);
  const uint64_t resource = in.number(field::port::resource);
  const uint64_t rate = in.number(field::port::rate);
  const uint64_t capacity = in.number(field::port::capacity);
  const std::optional<uint64_t> discharge_rate = in.optional_number(field::port::discharge_rate);
  const bool conducts = use == std::to_underlying(Use::conducts);
  if (use == 0 || use > std::to_underlying(Use::stores) || resource >= resources ||
      std::max(rate, discharge_rate.value_or(0)) > max_rate ||
      std::cmp_greater(capacity, conducts ? max_buffer : max_capacity)) {
    return malformed("a type's port is out of bounds");
  }
  PortType port{static_cast<Use>(use), static_cast<ResourceId>(resource), static_cast<Amount>(rate),
                static_cast<Amount>(capacity)};
  if (discharge_rate) port.discharge_rate = static_cast<Amount>(*discharge_rate);
  return port;
}

bool has_possible_ports(const BlockType& type) {
  for (size_t i = 0; i < type.ports.size(); ++i) {
    if (find_port(type, type.ports[i].use, type.ports[i].resource) != i) return false;
  }
  return std::ranges::is_sorted(type.ports, {}, &PortType::use) &&
         (type.kind != Kind::conduit || type.ports.size() == 1) &&
         (!type.missing || type.ports.empty());
}

void write_type(Writer& out, const BlockType& type) {
  namespace own = field::block_type;
  out.text(own::name, type.name);
  out.number(own::kind, std::to_underlying(type.kind));
  out.messages(own::ports, write_port, type.ports);
  out.signed_number(own::priority, type.priority);
  out.number(own::missing, type.missing);
  if (type.size != Extent()) out.message(own::size, write_extent, type.size);
  out.number(own::reach, type.reach);
  out.number(own::covers, type.covers);
  out.number(own::surplus, type.surplus);
  if (type.tank > 1) out.number(own::tank, type.tank);
  out.texts(own::aliases, type.aliases);
}

Result<BlockType> read_type(Reader in, size_t resources) {
  namespace own = field::block_type;
  const int32_t priority = in.sint32(own::priority);
  if (in.number(own::covers) > max_covers || in.number(own::reach) > max_reach ||
      in.number(own::tank) > max_tank || priority < -max_priority || priority > max_priority) {
    return malformed("a type is out of bounds");
  }
  BlockType type{.name = in.text(own::name),
                 .priority = static_cast<int16_t>(priority),
                 .missing = in.flag(own::missing),
                 .surplus = in.flag(own::surplus),
                 .covers = static_cast<uint8_t>(in.number(own::covers)),
                 .reach = static_cast<uint16_t>(in.number(own::reach)),
                 .tank = static_cast<uint16_t>(std::max<uint64_t>(in.number(own::tank), 1)),
                 .aliases = in.texts(own::aliases)};
  if (!is_content_name(type.name) || type.aliases.size() > max_aliases ||
      !std::ranges::all_of(type.aliases, is_content_name)) {
    return malformed("a type has an impossible name");
  }
  type.ports = TRY(in.list(own::ports, read_port, resources));
  if (const auto size = in.optional_message(own::size)) type.size = TRY(read_extent(*size));
  const Result<Kind> kind = kind_of(type.ports);
  type.kind = kind.value_or(Kind::inert);
  if (!kind || !check_keys_fit_kind(type) || !has_possible_ports(type))
    return malformed("a type's ports do not go together");
  return type;
}

// Each has an id of 16 bits, and a name of its own.
bool can_be_told_apart(const auto& items) {
  HashSet<std::string> names;
  for (const auto& item : items) names.insert(item.name);
  return names.size() == items.size() && items.size() <= UINT16_MAX;
}

}  // namespace

void write_content(Writer& out, const Content& content) {
  out.messages(field::content::resources, write_resource, content.resources);
  out.messages(field::content::types, write_type, content.types);
  out.number(field::content::no_direct_contacts, !content.direct_contacts);
}

Result<Content> read_content(Reader in) {
  Content content{.direct_contacts = !in.flag(field::content::no_direct_contacts)};
  content.resources = TRY(in.list(field::content::resources, read_resource));
  content.types = TRY(in.list(field::content::types, read_type, content.resources.size()));
  if (content.types.empty() || content.types[air] != Content().types[air])
    return malformed("its first type is not air");
  if (!can_be_told_apart(content.resources) || !can_be_told_apart(content.types))
    return malformed("two of its types or resources have one name");
  return content;
}

bool is_content_name(std::string_view name) {
  return check_content_name(name, "") && name == lower_case(name);
}

}  // namespace busbar::format
