#include "server/simulation/content.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "common/text.hpp"
#include "common/toml_field.hpp"
#include "server/simulation/long_link.hpp"

namespace busbar {
namespace {

constexpr std::string_view default_pack =
#include "default_pack.inc"
    ;

// A table that has all of `keys`, whose fields come first and in that order. It may have those of
// `optional` too.
Result<std::vector<TomlField>> record(const TomlField& table,
                                      const std::vector<std::string_view>& keys,
                                      std::vector<std::string_view> optional = {}) {
  std::vector<std::string_view> known = keys;
  known.insert(known.end(), optional.begin(), optional.end());
  const std::vector<TomlField> given = TRY(table.fields(known));
  std::vector<TomlField> ordered;
  for (const std::string_view key : keys) {
    const auto field = std::ranges::find(given, key, &TomlField::key);
    if (field == given.end()) return table.refuse(fmt::format("{} needs '{}'", table.key, key));
    ordered.push_back(*field);
  }
  for (const TomlField& field : given) {
    if (std::ranges::count(optional, field.key) > 0) ordered.push_back(field);
  }
  return ordered;
}

Result<Resource> read_resource(const TomlField& table) {
  TRY(table.locate(check_content_name(table.key, "a resource's name")));
  if (table.key == "simulate") return table.refuse("'simulate' is a word of the console");
  Resource resource{.name = table.key};
  for (const TomlField& field : TRY(table.fields({"unit"}))) {
    resource.unit = printable(TRY(field.text()));
  }
  return resource;
}

Result<> read_conduit(const Content& content, const TomlField& table, BlockType& type) {
  const std::vector<TomlField> fields =
      TRY(record(table, {"resource", "buffer", "rate"}, {"reach", "covers"}));
  const std::string resource = TRY(fields[0].text());
  type.ports.push_back({.use = Use::conducts,
                        .resource = TRY(fields[0].locate(find_resource(content, resource))),
                        .rate = TRY(fields[2].amount(max_rate)),
                        .capacity = TRY(fields[1].amount(max_buffer))});
  for (const TomlField& field : fields) {
    if (field.key == "reach") type.reach = static_cast<uint16_t>(TRY(field.integer(0, max_reach)));
    if (field.key == "covers")
      type.covers = static_cast<uint8_t>(TRY(field.integer(0, max_covers)));
  }
  return {};
}

// `rate` stands for whichever of the other two is not given.
Result<> read_storage(const TomlField& table, PortType& port) {
  const std::vector<TomlField> fields =
      TRY(record(table, {"capacity"}, {"rate", "charge_rate", "discharge_rate"}));
  port.capacity = TRY(fields[0].amount(max_capacity));
  std::map<std::string, Amount> rates;
  for (const TomlField& field : std::span(fields).subspan(1))
    rates[field.key] = TRY(field.amount(max_rate));
  if (!rates.contains("rate") && rates.size() < 2)
    return table.refuse(fmt::format("{} needs 'rate'", table.key));
  for (const char* key : {"charge_rate", "discharge_rate"}) rates.emplace(key, rates["rate"]);
  port.rate = rates["charge_rate"];
  if (rates["discharge_rate"] != port.rate) port.discharge_rate = rates["discharge_rate"];
  return {};
}

Result<PortType> read_entry(const Content& content, Use use, const TomlField& entry) {
  PortType port{.use = use, .resource = TRY(entry.locate(find_resource(content, entry.key)))};
  if (use == Use::stores) {
    TRY(read_storage(entry, port));
  } else {
    port.rate = TRY(entry.amount(max_rate));
  }
  return port;
}

Result<Extent> read_size(const TomlField& field) {
  const toml::array* list = field.node->as_array();
  if (list == nullptr || list->size() != axes.size()) return field.refuse("size must be [x, y, z]");
  Position high;
  for (size_t i = 0; i < axes.size(); ++i) {
    const TomlField length{"each length of a size", list->get(i)};
    high.*axes[i] = static_cast<int32_t>(TRY(length.integer(1, max_extent))) - 1;
  }
  return extent_of({{}, high});
}

Result<std::vector<std::string>> read_aliases(const TomlField& field) {
  const toml::array* list = field.node->as_array();
  if (list == nullptr || list->size() > max_aliases)
    return field.refuse(fmt::format("aliases must be a list of up to {} names", max_aliases));
  std::vector<std::string> aliases;
  for (const toml::node& item : *list) {
    const TomlField alias{"each alias", &item};
    TRY(alias.locate(
        check_content_name(aliases.emplace_back(lower_case(TRY(alias.text()))), "an alias")));
  }
  return aliases;
}

Result<BlockType> read_type(const Content& content, const TomlField& table) {
  TRY(table.locate(check_content_name(table.key, "a block type's name")));
  if (table.key == "air") return table.refuse("'air' is built in");
  BlockType type{.name = table.key};
  for (const TomlField& field :
       TRY(table.fields({"conduit", "consumes", "produces", "stores", "priority", "size", "surplus",
                         "tank", "aliases"}))) {
    if (field.key == "surplus") {
      type.surplus = TRY(field.flag());
    } else if (field.key == "tank") {
      type.tank = static_cast<uint16_t>(TRY(field.integer(1, max_tank)));
    } else if (field.key == "aliases") {
      type.aliases = TRY(read_aliases(field));
    } else if (field.key == "priority") {
      type.priority = static_cast<int16_t>(TRY(field.integer(-max_priority, max_priority)));
    } else if (field.key == "size") {
      type.size = TRY(read_size(field));
    } else if (field.key == "conduit") {
      TRY(read_conduit(content, field, type));
    } else {
      const Use use = field.key == "consumes"   ? Use::consumes
                      : field.key == "produces" ? Use::produces
                                                : Use::stores;
      for (const TomlField& entry : TRY(field.fields())) {
        type.ports.push_back(TRY(read_entry(content, use, entry)));
      }
    }
  }
  std::ranges::stable_sort(type.ports, {}, &PortType::use);
  type.kind = TRY(table.locate(kind_of(type.ports)));
  TRY(table.locate(check_keys_fit_kind(type)));
  return type;
}

Result<std::vector<TomlField>> entries(const std::vector<TomlField>& tables, std::string_view key,
                                       size_t most) {
  const auto table = std::ranges::find(tables, key, &TomlField::key);
  if (table == tables.end()) return {};
  std::vector<TomlField> fields = TRY(table->fields());
  if (fields.size() > most) return fields[most].refuse(fmt::format("more than {} {}", most, key));
  return fields;
}

}  // namespace

Result<Content> parse_content(std::string_view toml, std::string_view file) {
  const toml::table root = TRY(parse_toml(toml, file));
  const std::vector<TomlField> tables =
      TRY(TomlField{.node = &root}.fields({"resources", "blocks", "rules"}));
  Content content;
  if (const auto rules = std::ranges::find(tables, "rules", &TomlField::key);
      rules != tables.end()) {
    for (const TomlField& field : TRY(rules->fields({"direct_contacts"})))
      content.direct_contacts = TRY(field.flag());
  }
  for (const TomlField& table : TRY(entries(tables, "resources", max_resources))) {
    content.resources.push_back(TRY(read_resource(table)));
  }
  HashMap<std::string, std::string> owners{{"air", "air"}};
  for (const TomlField& table : TRY(entries(tables, "blocks", max_types))) {
    const BlockType& type = content.types.emplace_back(TRY(read_type(content, table)));
    std::vector<std::string> names = type.aliases;
    names.push_back(type.name);
    for (const std::string& name : names) {
      if (const auto [owner, is_new] = owners.emplace(name, type.name); !is_new)
        return table.refuse(fmt::format("'{}' is a name of {} already", name, owner->second));
    }
  }
  if (content.types.size() == 1) {
    return invalid(fmt::format("{}:1: a content pack needs at least one [blocks.NAME]", file));
  }
  return content;
}

Content default_content() { return parse_content(default_pack, "default_pack.toml").value(); }

}  // namespace busbar
