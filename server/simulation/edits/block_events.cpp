#include "server/simulation/edits/block_events.hpp"

namespace busbar {
namespace {

// An edit of more raises one event for them all.
constexpr uint64_t max_block_events = 1024;

void raise_for_pieces(World& world, EventType type, const Placements& placements,
                      const Region& moved, const std::string& player) {
  for_each_piece(placements, [&](Box piece, const BlockSpec& spec) {
    if (spec.stays) return;
    world.raise([&] {
      Event event{type, piece, {{"type", world.type(spec.block.type).name}, {"player", player}}};
      if (moved.contains(piece.low)) event.arguments.emplace_back("moved", true);
      return event;
    });
  });
}

void raise_for_links(World& world, EventType type, const LongLinks& links,
                     const std::string& player) {
  for (const LongLink link : links) {
    world.raise(
        [&] { return Event{type, Box{link.a, link.a}, {{"other", link.b}, {"player", player}}}; });
  }
}

}  // namespace

void raise_edit_events(World& world, const HistoryEntry& entry, const Region& changed,
                       const std::string& player) {
  if (!world.events.wanted) return;
  if (changed.size() > max_block_events) {
    const Box bounds = *changed.bounds();
    return world.raise([&] {
      return Event{EventType::area_changed,
                   bounds,
                   {{"low", bounds.low},
                    {"high", bounds.high},
                    {"blocks", static_cast<int64_t>(changed.size())},
                    {"player", player}}};
    });
  }
  const EditDetails& details = details_of(entry);
  Region leaving;
  Region arriving;
  for (const auto& [corners, offset] : details.carried) {
    leaving.add(corners);
    arriving.add(shifted(corners, offset));
  }
  raise_for_links(world, EventType::link_removed, details.unlinked, player);
  raise_for_pieces(world, EventType::block_broken, entry.before, leaving, player);
  raise_for_pieces(world, EventType::block_placed, entry.after, arriving, player);
  raise_for_links(world, EventType::link_added, details.linked, player);
}

}  // namespace busbar
