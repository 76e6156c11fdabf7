#include "server/simulation/content.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"

namespace busbar {

std::optional<TypeId> type_named(const Content& content, std::string_view name) {
  const auto is_it = [&](const std::string& alias) { return same_word(alias, name); };
  for (size_t id = 0; id < content.types.size(); ++id) {
    const BlockType& type = content.types[id];
    if (is_it(type.name) || std::ranges::any_of(type.aliases, is_it))
      return static_cast<TypeId>(id);
  }
  return std::nullopt;
}

Result<TypeId> find_type(const Content& content, std::string_view name) {
  if (const std::optional<TypeId> type = type_named(content, name)) return *type;
  std::vector<std::string_view> known;
  std::ranges::transform(content.types, std::back_inserter(known), &BlockType::name);
  return unknown("block type", name, known);
}

Result<ResourceId> find_resource(const Content& content, std::string_view name) {
  return static_cast<ResourceId>(
      TRY(find_name("resource", name, content.resources, &Resource::name)));
}

Result<Kind> kind_of(const std::vector<PortType>& ports) {
  constexpr size_t max_ports = 32;
  if (ports.empty()) return Kind::inert;
  if (ports.size() > max_ports) return invalid(fmt::format("more than {} entries", max_ports));
  const Use first = ports.front().use;
  const Use last = ports.back().use;
  if (first != last && (first == Use::conducts || last == Use::stores)) {
    return invalid("a block is of one kind: 'conduit' and 'stores' each stand alone");
  }
  if (first == Use::conducts) return Kind::conduit;
  if (first == Use::stores) return Kind::storage;
  if (ports.size() > 1) return Kind::converter;
  return first == Use::consumes ? Kind::consumer : Kind::producer;
}

Result<> check_keys_fit_kind(const BlockType& type) {
  if (type.size != Extent() && !is_machine(type.kind)) return invalid("only a machine has a size");
  if ((type.reach > 0 || type.covers > 0) && type.kind != Kind::conduit)
    return invalid("only a conduit has a reach, or covers an area");
  if (type.surplus && type.kind != Kind::consumer)
    return invalid("only a consumer, with one entry in 'consumes', can take the surplus");
  if (type.tank > 1 && type.kind != Kind::converter) return invalid("only a converter has tanks");
  return {};
}

std::optional<size_t> find_port(const BlockType& type, Use use, ResourceId resource) {
  for (size_t i = 0; i < type.ports.size(); ++i) {
    if (type.ports[i].use == use && type.ports[i].resource == resource) return i;
  }
  return std::nullopt;
}

Result<ResourceId> choose_resource(const Content& content, const BlockType& type,
                                   std::string_view name) {
  if (type.ports.empty()) return invalid(fmt::format("{} handles no resource", type.name));
  const ResourceId resource =
      name.empty() ? type.ports[0].resource : TRY(find_resource(content, name));
  const std::string& chosen = content.resources[resource].name;
  const auto matches = std::ranges::count(type.ports, resource, &PortType::resource);
  if (matches == 0) return invalid(fmt::format("{} does not handle {}", type.name, chosen));
  if (name.empty() && matches < std::ssize(type.ports)) {
    return invalid(
        fmt::format("{} handles several resources: name one, such as {}", type.name, chosen));
  }
  return resource;
}

}  // namespace busbar
