#include "server/codec/pack.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <span>

namespace busbar::codec {
namespace {

constexpr size_t max_names_listed = 10;

// A whole number has no decimals, so that TOML reads it exactly.
std::string toml_number(Amount amount) {
  return amount % unit == 0 ? std::to_string(amount / unit) : format_amount(amount);
}

// The text has no control characters.
std::string toml_text(const std::string& text) {
  return '"' + absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}}) + '"';
}

std::string toml_key(const std::string& name) {
  return name.contains(':') ? toml_text(name) : name;
}

std::string port_line(const Content& content, const BlockType& type, const PortType& port) {
  const std::string& resource = content.resources[port.resource].name;
  const std::string rate = toml_number(port.rate);
  if (port.use == Use::conducts) {
    return fmt::format("conduit = {{ resource = {}, buffer = {}, rate = {}{}{} }}\n",
                       toml_text(resource), toml_number(port.capacity), rate,
                       type.reach > 0 ? fmt::format(", reach = {}", type.reach) : "",
                       type.covers > 0 ? fmt::format(", covers = {}", type.covers) : "");
  }
  if (port.use == Use::stores) {
    const Amount discharge_rate = port.discharge_rate.value_or(port.rate);
    return fmt::format(
        "stores.{} = {{ capacity = {}, {} }}\n", toml_key(resource), toml_number(port.capacity),
        discharge_rate == port.rate ? "rate = " + rate
                                    : fmt::format("charge_rate = {}, discharge_rate = {}", rate,
                                                  toml_number(discharge_rate)));
  }
  return fmt::format("{}.{} = {}\n", port.use == Use::consumes ? "consumes" : "produces",
                     toml_key(resource), rate);
}

// All that decides what its blocks do. It goes by names, so it is the same under any ids.
std::string definition_of(const Content& content, const BlockType& type) {
  std::string lines;
  for (const PortType& port : type.ports) lines += port_line(content, type, port);
  if (type.priority != 0) lines += fmt::format("priority = {}\n", type.priority);
  if (type.size != Extent())
    lines += fmt::format("size = [{}, {}, {}]\n", type.size.x, type.size.y, type.size.z);
  if (type.surplus) lines += "surplus = true\n";
  if (type.tank > 1) lines += fmt::format("tank = {}\n", type.tank);
  return lines;
}

std::string list_of_names(std::span<const std::string_view> names) {
  const size_t listed = std::min(names.size(), max_names_listed);
  return fmt::format(
      "{}{}", fmt::join(names.first(listed), ", "),
      listed < names.size() ? fmt::format(" and {} more", names.size() - listed) : "");
}

}  // namespace

std::string write_pack(const Content& content) {
  std::vector<std::string> tables;
  if (!content.direct_contacts) tables.emplace_back("[rules]\ndirect_contacts = false\n");
  for (const Resource& resource : content.resources) {
    tables.push_back(fmt::format("[resources.{}]\n", toml_key(resource.name)));
    if (!resource.unit.empty())
      tables.back() += fmt::format("unit = {}\n", toml_text(resource.unit));
  }
  for (const BlockType& type : std::span(content.types).subspan(air + 1)) {
    if (type.missing) continue;
    tables.push_back(
        fmt::format("[blocks.{}]\n{}", toml_key(type.name), definition_of(content, type)));
    if (!type.aliases.empty())
      tables.back() += fmt::format("aliases = [\"{}\"]\n", fmt::join(type.aliases, "\", \""));
  }
  return fmt::format("{}", fmt::join(tables, "\n"));
}

std::vector<std::string> compare_with_pack(const Content& content, const Content& pack) {
  std::vector<std::string_view> absent;
  std::vector<std::string_view> changed;
  for (const BlockType& type : content.types) {
    if (type.missing) continue;
    const std::optional<TypeId> id = type_named(pack, type.name);
    if (!id) {
      absent.push_back(type.name);
    } else if (definition_of(pack, pack.types[*id]) != definition_of(content, type)) {
      changed.push_back(type.name);
    }
  }
  std::vector<std::string> differences;
  if (!absent.empty()) {
    differences.push_back("the server's pack lacks these types, so their blocks are inert: " +
                          list_of_names(absent));
  }
  if (!changed.empty()) {
    differences.push_back("the server's pack defines these types differently, and is followed: " +
                          list_of_names(changed));
  }
  if (content.direct_contacts != pack.direct_contacts) {
    differences.push_back(fmt::format("the server's pack has direct_contacts = {}, and is followed",
                                      pack.direct_contacts));
  }
  return differences;
}

}  // namespace busbar::codec
