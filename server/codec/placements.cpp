#include "server/codec/placements.hpp"

#include "server/codec/blob.hpp"
#include "server/codec/chunk.hpp"
#include "server/codec/view.hpp"

namespace busbar::codec {
namespace {

void encode_selection(Selection selection, save::v1::Selection& out) {
  encode(selection.brick, *out.mutable_brick());
  out.set_corners(selection.blocks);
}

Result<Selection> decode_selection(const auto& message) {
  const Position brick = decode(message.brick());
  if (!inside_world(brick) || brick != brick_of(brick))
    return malformed("some of its blocks are out of bounds");
  return Selection{brick, message.corners()};
}

void encode_details(const Content& content, const EditDetails& details, save::v1::HistoryPage& page,
                    save::v1::HistoryPage::Entry& out) {
  encode_links(details.linked, *out.mutable_linked());
  encode_links(details.unlinked, *out.mutable_unlinked());
  encode_carried(details.carried, *out.mutable_carried());
  for (const Contents& contents : details.spilled) {
    save::v1::Contents& message = *out.add_spilled();
    encode_contents(contents, message);
    message.set_resource(
        intern(*page.mutable_resources(), content.resources[contents.resource].name));
  }
}

Result<EditDetails> decode_details(const save::v1::HistoryPage::Entry& message,
                                   std::span<const ResourceId> resources) {
  EditDetails details;
  details.linked = TRY(decode_links(message.linked()));
  details.unlinked = TRY(decode_links(message.unlinked()));
  details.carried = TRY(decode_carried(message.carried()));
  for (const save::v1::Contents& entry : message.spilled()) {
    Contents& contents =
        details.spilled.emplace_back(TRY(decode_contents(entry, resources.size())));
    contents.resource = resources[contents.resource];
  }
  return details;
}

}  // namespace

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
    const Selection corners = TRY(decode_selection(message));
    if (corners.blocks == 0 || message.block().type() >= types)
      return malformed("some of its blocks are out of bounds");
    BlockSpec spec{.block = decode(message.block()), .stays = message.stays()};
    if (message.has_size()) spec.extent = TRY(decode_extent(message.size()));
    if (message.has_settings()) spec.settings = TRY(decode_settings(message.settings()));
    placements.push_back({corners, spec});
  }
  return placements;
}

void encode_links(const LongLinks& links, LinkList& out) {
  for (const auto& [a, b] : links) {
    v1::LongLink& message = *out.Add();
    encode(a, *message.mutable_a());
    encode(b, *message.mutable_b());
  }
}

Result<LongLinks> decode_links(const LinkList& list) {
  LongLinks links;
  for (const v1::LongLink& message : list) {
    const auto [a, b] = links.emplace_back(LongLink{decode(message.a()), decode(message.b())});
    if (!inside_world(a) || !inside_world(b) || a == b) return malformed("a link is out of bounds");
  }
  return links;
}

void encode_carried(std::span<const Carried> carried, CarriedList& out) {
  for (const auto& [corners, offset] : carried) {
    save::v1::Carried& message = *out.Add();
    encode_selection(corners, *message.mutable_from());
    encode(offset, *message.mutable_offset());
  }
}

Result<std::vector<Carried>> decode_carried(const CarriedList& list) {
  std::vector<Carried> carried;
  for (const save::v1::Carried& message : list)
    carried.push_back(
        {TRY(decode_selection(message.from())), TRY(decode_offset(message.offset()))});
  return carried;
}

void encode_contents(const Contents& contents, save::v1::Contents& out) {
  encode_selection(contents.corners, *out.mutable_blocks());
  out.set_use(static_cast<v1::BlockType::Port::Use>(contents.use));
  out.set_resource(contents.resource);
  encode(contents.amount, *out.mutable_amount());
}

Result<Contents> decode_contents(const save::v1::Contents& message, size_t resources) {
  if (message.resource() >= resources) return malformed("some contents name no resource");
  return Contents{TRY(decode_selection(message.blocks())), static_cast<Use>(message.use()),
                  static_cast<ResourceId>(message.resource()),
                  TRY(decode_amount(message.amount()))};
}

Result<Position> decode_offset(const v1::Position& message) {
  const Position offset = decode(message);
  if (!inside_world(Position{offset.x / 2, offset.y / 2, offset.z / 2}))
    return malformed("a move is out of bounds");
  return offset;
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
    if (entry.details) encode_details(content, *entry.details, message, out);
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
  std::vector<ResourceId> resources;
  for (const std::string& name : message.resources())
    resources.push_back(TRY(find_resource(content, name)));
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
    set_details(entry, TRY(decode_details(saved, resources)));
    entry.bounds = bounds_of(entry);
    page.push_back(std::move(entry));
  }
  return page;
}

}  // namespace busbar::codec
