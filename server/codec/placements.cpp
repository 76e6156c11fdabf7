#include "server/codec/placements.hpp"

#include "server/codec/blob.hpp"
#include "server/codec/chunk.hpp"
#include "server/codec/view.hpp"
#include "server/simulation/tick/tick.hpp"

namespace busbar::codec {

void encode_strokes(const world::Strokes& strokes, StrokeList& out) {
  for (const auto& [corners, style] : strokes) {
    save::v1::Stroke& message = *out.Add();
    encode(corners.brick, *message.mutable_brick());
    message.set_corners(corners.blocks);
    encode(style.block, *message.mutable_block());
    if (style.extent != world::Extent()) encode_extent(style.extent, *message.mutable_size());
    if (style.settings != world::Settings())
      encode_settings(style.settings, *message.mutable_settings());
    message.set_stays(style.stays);
  }
}

Result<world::Strokes> decode_strokes(const StrokeList& list, size_t types) {
  world::Strokes strokes;
  for (const save::v1::Stroke& message : list) {
    const Position brick = decode(message.brick());
    if (!inside_world(brick) || brick != topology::brick_of(brick) || message.corners() == 0 ||
        message.block().type() >= types) {
      return malformed("some of its blocks are out of bounds");
    }
    world::Style style{.block = decode(message.block()), .stays = message.stays()};
    if (message.has_size()) style.extent = TRY(decode_extent(message.size()));
    if (message.has_settings()) style.settings = TRY(decode_settings(message.settings()));
    strokes.push_back({{brick, message.corners()}, style});
  }
  return strokes;
}

Result<world::Purpose> decode_purpose(save::v1::Purpose purpose) {
  if (!save::v1::Purpose_IsValid(purpose)) return malformed("it has an unknown purpose");
  return static_cast<world::Purpose>(purpose);
}

save::v1::LogPage encode_page(const world::Content& content, const world::LogPage& page) {
  save::v1::LogPage message;
  message.set_first(page[0].number);
  for (const world::LogEntry& entry : page) {
    save::v1::LogPage::Entry& out = *message.add_entries();
    out.set_tick(entry.tick);
    out.set_unix_seconds(entry.unix_seconds);
    out.set_purpose(static_cast<save::v1::Purpose>(entry.purpose));
    out.set_player(entry.player);
    encode_strokes(entry.before, *out.mutable_before());
    encode_strokes(entry.after, *out.mutable_after());
    for (StrokeList* list : {out.mutable_before(), out.mutable_after()}) {
      for (save::v1::Stroke& stroke : *list) {
        stroke.mutable_block()->set_type(
            intern(*message.mutable_types(), content.types[stroke.block().type()].name));
      }
    }
  }
  return message;
}

Result<world::LogPage> decode_page(const world::Content& content,
                                   const save::v1::LogPage& message) {
  if (message.entries().empty() || message.first() > INT64_MAX)
    return malformed("its numbers are out of bounds");
  std::vector<TypeId> types;
  for (const std::string& name : message.types()) types.push_back(TRY(find_type(content, name)));
  const auto read = [&](const StrokeList& list) -> Result<world::Strokes> {
    world::Strokes strokes = TRY(decode_strokes(list, types.size()));
    for (world::Stroke& stroke : strokes) stroke.style.block.type = types[stroke.style.block.type];
    return strokes;
  };

  world::LogPage page;
  for (const save::v1::LogPage::Entry& saved : message.entries()) {
    world::LogEntry entry{.number = message.first() + page.size(),
                          .tick = static_cast<Tick>(saved.tick()),
                          .unix_seconds = saved.unix_seconds(),
                          .purpose = TRY(decode_purpose(saved.purpose())),
                          .player = saved.player()};
    entry.before = TRY(read(saved.before()));
    entry.after = TRY(read(saved.after()));
    entry.bounds = bounds_of(entry);
    page.push_back(std::move(entry));
  }
  return page;
}

}  // namespace busbar::codec
