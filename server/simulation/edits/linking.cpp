#include "server/simulation/edits/linking.hpp"

#include <fmt/core.h>

#include <cmath>

#include "common/hash_map.hpp"
#include "server/simulation/state/link_ends.hpp"
#include "server/simulation/state/survey.hpp"

namespace busbar {
namespace {

bool exists(const World& world, LongLink link) {
  return std::ranges::binary_search(far_ends_of(world, link.a), link.b);
}

// Those of the cut links whose ends are both carried the same way, where they arrive. An undo
// names each link that it knows of, so it carries only those that others have made.
LongLinks carried_links(const Patch& patch, const LongLinks& cut) {
  if (cut.empty() || patch.carried.empty()) return {};
  Region ends;
  for (const auto& [a, b] : cut) ends.add(std::array{selection_of(a), selection_of(b)});
  HashMap<Position, Position> offsets;
  for (const Carried& carried : patch.carried) {
    for_each_position(ends.inside(carried.corners),
                      [&](Position end) { offsets[end] = carried.offset; });
  }
  HashSet<LongLink> named(patch.unlinked.begin(), patch.unlinked.end());
  named.insert(patch.linked.begin(), patch.linked.end());
  LongLinks links;
  for (const LongLink link : cut) {
    const auto a = offsets.find(link.a);
    const auto b = offsets.find(link.b);
    if (a != offsets.end() && b != offsets.end() && a->second == b->second && !named.contains(link))
      links.push_back(link + a->second);
  }
  return links;
}

// The ends of some links as they will be after a patch, to which the links are added one by one.
class Ends {
 public:
  Ends(const World& world, const Patch& patch, const Region& broken, const LongLinks& cut,
       std::initializer_list<const LongLinks*> lists)
      : world_(world) {
    Region blocks;
    for (const LongLinks* links : lists) {
      for (const auto& [a, b] : *links) blocks.add(std::array{selection_of(a), selection_of(b)});
    }
    for (const Selection& selection : blocks.selections()) {
      for_each_position(selection, [&](Position end) {
        types_[end] = broken.contains(end) ? air : peek(world, end).type;
        for (const Position far_end : far_ends_of(world, end)) {
          if (!std::ranges::binary_search(cut, link_between(end, far_end)))
            add_end(links_, end, far_end);
        }
      });
    }
    for (const auto& [corners, spec] : patch.placements) {
      for_each_position(blocks.inside(corners),
                        [&, type = spec.block.type](Position end) { types_[end] = type; });
    }
  }

  [[nodiscard]] bool has(LongLink link) const {
    const auto found = links_.find(link.a);
    return found != links_.end() && std::ranges::binary_search(found->second, link.b);
  }

  Result<> add(LongLink link, bool must_reach) {
    const auto [a, b] = link;
    if (a == b) return fail(ErrorCode::invalid, "a conduit cannot be linked to itself", a);
    for (const Position end : {a, b}) {
      if (type_at(end).kind != Kind::conduit)
        return fail(ErrorCode::invalid, describe(end) + " is not a conduit", end);
    }
    if (!conduct_alike(type_at(a), type_at(b))) {
      return fail(ErrorCode::invalid,
                  fmt::format("{} carries {}, but {} carries {}", describe(a), resource_at(a),
                              describe(b), resource_at(b)),
                  b);
    }
    if (must_reach) TRY(check_length(link));
    for (const Position end : {a, b}) {
      if (links_[end].size() < max_links) continue;
      return fail(ErrorCode::too_large,
                  fmt::format("{} has {} links, which is the limit", describe(end), max_links),
                  end);
    }
    add_end(links_, a, b);
    add_end(links_, b, a);
    return {};
  }

 private:
  [[nodiscard]] const BlockType& type_at(Position end) const { return world_.type(types_.at(end)); }

  [[nodiscard]] const std::string& resource_at(Position end) const {
    return world_.content->resources[type_at(end).ports[0].resource].name;
  }

  [[nodiscard]] std::string describe(Position end) const {
    return fmt::format("the {} at {}", type_at(end).name, to_string(end));
  }

  [[nodiscard]] Result<> check_length(LongLink link) const {
    const Position shorter = type_at(link.b).reach < type_at(link.a).reach ? link.b : link.a;
    const int64_t reach = type_at(shorter).reach;
    const auto [x, y, z] = link.b - link.a;
    const int64_t square = int64_t{x} * x + int64_t{y} * y + int64_t{z} * z;
    if (square <= reach * reach) return {};
    // It is rounded up, so that it never seems to be within the reach.
    const auto length = static_cast<Amount>(std::ceil(std::sqrt(square) * unit));
    return fail(ErrorCode::too_large,
                fmt::format("that link is {} blocks long, and {} has a reach of {}",
                            format_amount(length), describe(shorter), reach),
                shorter);
  }

  const World& world_;
  HashMap<Position, TypeId> types_;
  LinkEnds links_;
};

}  // namespace

std::vector<ChunkPos> chunks_of_links(const Patch& patch, const Region& broken) {
  std::vector<ChunkPos> chunks;
  for (const auto& [a, b] : patch.linked) chunks.insert(chunks.end(), {chunk_of(a), chunk_of(b)});
  for (const auto& [a, b] : patch.unlinked) {
    if (!broken.contains(a) && !broken.contains(b))
      chunks.insert(chunks.end(), {chunk_of(a), chunk_of(b)});
  }
  return chunks;
}

Result<LinkChanges> plan_links(const World& world, const Patch& patch, const Region& broken,
                               Purpose purpose) {
  LinkChanges changes{.cut = links_of(world, broken.selections())};
  const LongLinks carried = carried_links(patch, changes.cut);
  std::ranges::copy_if(patch.unlinked, std::back_inserter(changes.cut),
                       [&](LongLink link) { return exists(world, link); });
  std::ranges::sort(changes.cut);
  changes.cut.erase(std::ranges::unique(changes.cut).begin(), changes.cut.end());

  Ends ends(world, patch, broken, changes.cut, {&carried, &patch.linked});
  for (const LongLinks* links : {&carried, &patch.linked}) {
    const bool are_new = links == &patch.linked && builds_anew(purpose);
    for (const LongLink link : *links) {
      if (ends.has(link)) continue;
      const Result<> added = ends.add(link, are_new);
      if (added) changes.made.push_back(link);
      if (added && links == &carried) ++changes.carried;
      if (are_new) TRY(added);
    }
  }
  return changes;
}

}  // namespace busbar
