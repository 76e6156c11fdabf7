#include "server/simulation/world_image.hpp"

#include <algorithm>

namespace busbar {
namespace {

template <typename Named>
size_t index_by_name(const std::vector<Named>& items, const std::string& name) {
  return std::ranges::find(items, name, &Named::name) - items.begin();
}

void rename_types(const Content& pack, Blueprints& blueprints) {
  for (auto& [key, blueprint] : blueprints) {
    std::vector<std::string> names = blueprint->types;
    for (std::string& name : names) {
      if (const std::optional<TypeId> type = type_named(pack, name)) name = pack.types[*type].name;
    }
    if (names == blueprint->types) continue;
    Blueprint renamed = *blueprint;
    renamed.types = std::move(names);
    blueprint = std::make_shared<const Blueprint>(std::move(renamed));
  }
}

}  // namespace

WorldHeader with_content(const WorldHeader& saved, const Content& pack) {
  Content content = pack;
  WorldHeader header = saved;

  header.scales.assign(content.types.size(), unit);
  header.ever_placed.assign(content.types.size(), false);
  for (size_t old = 0; old < saved.content->types.size(); ++old) {
    const std::string& name = saved.content->types[old].name;
    const size_t type = type_named(content, name).value_or(content.types.size());
    if (type == content.types.size()) {
      if (!saved.ever_placed[old]) continue;
      content.types.push_back({.name = name, .missing = true});
      header.scales.push_back(unit);
      header.ever_placed.push_back(true);
    }
    // Two types may have become one.
    header.scales[type] = std::min(header.scales[type], saved.scales[old]);
    if (saved.ever_placed[old]) header.ever_placed[type] = true;
  }
  rename_types(pack, header.blueprints);

  header.ledger.assign(content.resources.size(), {});
  header.passed.clear();
  for (size_t old = 0; old < saved.ledger.size(); ++old) {
    const LedgerEntry& account = saved.ledger[old];
    const size_t resource = index_by_name(content.resources, saved.content->resources[old].name);
    if (resource == content.resources.size()) {
      if (account.produced.amount + account.inserted == 0) continue;
      content.resources.push_back(saved.content->resources[old]);
      header.ledger.emplace_back();
    }
    header.ledger[resource] = account;
    for (const auto& [where, passed] : saved.passed) {
      if (where.second == old) header.passed[{where.first, resource}] = passed;
    }
  }

  header.content = std::make_shared<const Content>(std::move(content));
  return header;
}

}  // namespace busbar
