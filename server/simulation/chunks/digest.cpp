#include "server/simulation/chunks/digest.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>

#include "server/simulation/chunks/images.hpp"
#include "server/simulation/grid/machines.hpp"
#include "server/simulation/state/blocks.hpp"

namespace busbar {
namespace {

static_assert(std::endian::native == std::endian::little, "digests in saves are little-endian");

// The kinds of record. A digest is the sum of its records' hashes, so their order has no say.
enum class Tag : uint8_t {
  block,
  machine,
  holding,
  tick,
  scale,
  passed,
  loaded,
  body,
  trigger,
  command,
  paused,
  link,
  restore_contents,
  own_figures
};

uint64_t hash_of(std::string_view name) { return XXH3_64bits(name.data(), name.size()); }

template <typename... Fields>
uint64_t record(Tag tag, const Fields&... fields) {
  std::array<char, (sizeof(Fields) + ...)> bytes{};
  char* end = bytes.data();
  ((end = std::copy_n(reinterpret_cast<const char*>(&fields), sizeof(Fields), end)), ...);
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), static_cast<uint64_t>(tag));
}

uint64_t digest_blocks(const Content& content, const ChunkImage& chunk) {
  uint64_t digest = 0;
  const auto add = [&](Selection group, Block block) {
    const uint64_t name = hash_of(content.types[block.type].name);
    for_each_position(group, [&](Position position) {
      digest += record(Tag::block, position, name, uint16_t{block.modes}, Face{block.facing},
                       bool{block.enabled});
    });
  };
  for (const SectionSlot& slot : chunk.sections)
    slot.blocks->for_each_group(origin_of(chunk.position, slot), add);
  return digest;
}

}  // namespace

ChunkSummary summarize(const Content& content, const ChunkImage& chunk) {
  ChunkSummary summary{.digest = digest_blocks(content, chunk)};
  for (const auto& [position, body] : chunk.bodies)
    summary.digest += record(Tag::body, position, body);
  for (const auto& [block, far_ends] : chunk.links) {
    for (const Position far_end : far_ends) summary.digest += record(Tag::link, block, far_end);
  }
  for (const auto& [position, settings, total] : chunk.machines) {
    summary.digest += record(Tag::machine, position, Amount{settings.load}, settings.priority,
                             settings.budget.value_or(-1), total);
    const std::array own{settings.pace.value_or(-1), settings.capacity.value_or(-1),
                         settings.charge_rate.value_or(-1), settings.discharge_rate.value_or(-1)};
    if (std::ranges::max(own) >= 0) summary.digest += record(Tag::own_figures, position, own);
  }
  for (const auto& [position, use, resource, amount] : chunk.holdings) {
    summary.digest +=
        record(Tag::holding, position, use, hash_of(content.resources[resource].name), amount);
    auto stored = std::ranges::find(summary.stored, resource, &std::pair<ResourceId, Wide>::first);
    if (stored == summary.stored.end()) stored = summary.stored.emplace(stored, resource, 0);
    stored->second += amount;
  }
  if (!chunk.sections.empty() && summary.digest == 0) summary.digest = 1;
  return summary;
}

uint64_t hash(const World& world) {
  const Content& content = *world.content;
  uint64_t digest = record(Tag::tick, world.tick);
  for (size_t type = 0; type < world.scales.size(); ++type) {
    if (world.scales[type] == unit) continue;
    digest += record(Tag::scale, hash_of(content.types[type].name), world.scales[type]);
  }
  for (const auto& [where, passed] : world.passed) {
    digest += record(Tag::passed, where.first, hash_of(content.resources[where.second].name),
                     passed.in, passed.out);
  }
  for (const auto& [key, id] : world.triggers.by_name) {
    const TriggerImage trigger = image_of(world.triggers.all[id], world.tick);
    digest += record(Tag::trigger, hash_of(key.owner), hash_of(key.name), hash_of(trigger.text),
                     trigger.armed, trigger.held);
  }
  for (const std::string& owner : world.triggers.paused_owners)
    digest += record(Tag::paused, hash_of(owner));
  for (uint64_t turn = 0; const FiredCommand& command : world.triggers.commands) {
    digest += record(Tag::command, turn++, hash_of(command.text));
  }
  for (const ChunkImage& chunk : images_of(world, loaded_chunks(world))) {
    if (chunk.sections.empty()) continue;
    digest += summarize(content, chunk).digest + record(Tag::loaded, chunk.position);
  }
  for (const auto& [position, unloaded] : world.unloaded) digest += unloaded.summary.digest;
  for (const auto& [position, links] : world.cut_links) {
    for (const auto [block, far_end] : links) digest -= record(Tag::link, block, far_end);
  }
  if (world.options.restore_contents) digest += record(Tag::restore_contents, true);
  return digest;
}

std::vector<Balance> audit(const World& world) {
  std::vector<Balance> balances;
  balances.reserve(world.ledger.size());
  for (const LedgerEntry& account : world.ledger) {
    balances.push_back({account.produced.at(world.tick), account.inserted,
                        account.consumed.at(world.tick), account.extracted, account.spilled});
  }
  for (const Network& network : world.networks) {
    if (network.serial == 0) continue;
    balances[world.type(network.type).ports[0].resource].stored += network.pool.at(world.tick);
  }
  for (const auto& [position, chunk] : world.chunks) {
    std::vector<Holding> holdings = chunk.dormant_holdings;
    for (const auto& [where, id] : chunk.machines) {
      append_holdings(world, id, holdings);
    }
    for (const Holding& holding : holdings) balances[holding.resource].stored += holding.amount;
  }
  for (const auto& [position, unloaded] : world.unloaded) {
    for (const auto& [resource, amount] : unloaded.summary.stored)
      balances[resource].stored += amount;
  }
  return balances;
}

Result<> check_balances(const Content& content, const std::vector<Balance>& balances) {
  for (size_t i = 0; i < balances.size(); ++i) {
    if (const Wide surplus = balances[i].surplus(); surplus != 0) {
      return invalid(fmt::format(
          "the ledger of {} does not balance: {} too {}", content.resources[i].name,
          format_amount(surplus > 0 ? surplus : -surplus), surplus > 0 ? "much" : "little"));
    }
  }
  return {};
}

}  // namespace busbar
