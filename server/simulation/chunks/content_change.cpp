#include "server/simulation/world_image.hpp"

#include <algorithm>

namespace busbar {
namespace {

template <typename Named>
size_t index_by_name(const std::vector<Named>& items, const std::string& name) {
  return std::ranges::find(items, name, &Named::name) - items.begin();
}

}  // namespace

WorldHeader with_content(const WorldHeader& saved, const Content& pack) {
  Content content = pack;
  WorldHeader header = saved;

  header.scales.assign(content.types.size(), unit);
  header.ever_placed.assign(content.types.size(), false);
  for (size_t old = 0; old < saved.content->types.size(); ++old) {
    const std::string& name = saved.content->types[old].name;
    const size_t type = index_by_name(content.types, name);
    if (type == content.types.size()) {
      if (!saved.ever_placed[old]) continue;
      content.types.push_back({.name = name, .missing = true});
      header.scales.emplace_back();
      header.ever_placed.push_back(true);
    }
    header.scales[type] = saved.scales[old];
    header.ever_placed[type] = saved.ever_placed[old];
  }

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
