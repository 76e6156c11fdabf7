#include "server/codec/placements.hpp"

#include "server/codec/blob.hpp"
#include "server/codec/chunk.hpp"
#include "server/codec/view.hpp"

namespace busbar::codec {

void encode_placements(const Placements& placements, PlacementList& out) {
  for (const auto& [corners, spec] : placements) {
    save::v1::Placement& message = *out.Add();
    encode(corners.brick, *message.mutable_brick());
    message.set_corners(corners.blocks);
    encode(spec.block, *message.mutable_block());
    if (spec.extent != Extent()) encode_extent(spec.extent, *message.mutable_size());
    if (spec.settings != MachineSettings())
      encode_settings(spec.settings, *message.mutable_settings());
    message.set_stays(spec.stays);
  }
}

Result<Placements> decode_placements(const PlacementList& list, size_t types) {
  Placements placements;
  for (const save::v1::Placement& message : list) {
    const Position brick = decode(message.brick());
    if (!inside_world(brick) || brick != brick_of(brick) || message.corners() == 0 ||
        message.block().type() >= types) {
      return malformed("some of its blocks are out of bounds");
    }
    BlockSpec spec{.block = decode(message.block()), .stays = message.stays()};
    if (message.has_size()) spec.extent = TRY(decode_extent(message.size()));
    if (message.has_settings()) spec.settings = TRY(decode_settings(message.settings()));
    placements.push_back({{brick, message.corners()}, spec});
  }
  return placements;
}

Result<Purpose> decode_purpose(save::v1::Purpose purpose) {
  if (!save::v1::Purpose_IsValid(purpose)) return malformed("it has an unknown purpose");
  return static_cast<Purpose>(purpose);
}

save::v1::HistoryPage encode_page(const Content& content, const HistoryPage& page) {
  save::v1::HistoryPage message;
  message.set_first(page[0].number);
  for (uint64_t next = page[0].number; const HistoryEntry& entry : page) {
    save::v1::HistoryPage::Entry& out = *message.add_entries();
    out.set_gap(static_cast<uint32_t>(entry.number - std::exchange(next, entry.number + 1)));
    out.set_forgotten(static_cast<save::v1::HistoryPage::Forgotten>(entry.forgotten));
    out.set_tick(entry.tick);
    out.set_unix_seconds(entry.unix_seconds);
    out.set_purpose(static_cast<save::v1::Purpose>(entry.purpose));
    out.set_player(entry.player);
    encode_placements(entry.before, *out.mutable_before());
    encode_placements(entry.after, *out.mutable_after());
    for (PlacementList* list : {out.mutable_before(), out.mutable_after()}) {
      for (save::v1::Placement& placement : *list) {
        placement.mutable_block()->set_type(
            intern(*message.mutable_types(), content.types[placement.block().type()].name));
      }
    }
  }
  return message;
}

Result<HistoryPage> decode_page(const Content& content, const save::v1::HistoryPage& message) {
  if (message.entries().empty() || message.first() > INT64_MAX)
    return malformed("its numbers are out of bounds");
  std::vector<TypeId> types;
  for (const std::string& name : message.types()) types.push_back(TRY(find_type(content, name)));
  const auto read = [&](const PlacementList& list) -> Result<Placements> {
    Placements placements = TRY(decode_placements(list, types.size()));
    for (Placement& placement : placements)
      placement.spec.block.type = types[placement.spec.block.type];
    return placements;
  };

  HistoryPage page;
  for (const save::v1::HistoryPage::Entry& saved : message.entries()) {
    if (!save::v1::HistoryPage::Forgotten_IsValid(saved.forgotten()))
      return malformed("an entry is of an unknown kind");
    HistoryEntry entry{
        .number = page.empty() ? message.first() : page.back().number + 1 + saved.gap(),
        .tick = static_cast<Tick>(saved.tick()),
        .unix_seconds = saved.unix_seconds(),
        .purpose = TRY(decode_purpose(saved.purpose())),
        .forgotten = static_cast<Forgotten>(saved.forgotten()),
        .player = saved.player()};
    entry.before = TRY(read(saved.before()));
    entry.after = TRY(read(saved.after()));
    entry.bounds = bounds_of(entry);
    page.push_back(std::move(entry));
  }
  return page;
}

}  // namespace busbar::codec
