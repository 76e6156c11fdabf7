#include "server/format/history.hpp"

#include "server/format/placements.hpp"
#include "server/format/values.hpp"

namespace busbar::format {
namespace {

// The names that a page uses, in the order in which they first occur.
struct PageNames {
  const Content& content;
  std::vector<std::string_view> types;
  std::vector<std::string_view> resources;

  Placement indexed(Placement placement) {
    Block& block = placement.spec.block;
    block.type = intern(types, content.types[block.type].name);
    return placement;
  }
  Contents indexed(Contents contents) {
    contents.resource = intern(resources, content.resources[contents.resource].name);
    return contents;
  }
};

// What the indices of a page stand for.
struct PageIds {
  std::vector<TypeId> types;
  std::vector<ResourceId> resources;
};

void write_entry(Writer& out, const HistoryEntry& entry, uint64_t gap, PageNames& names) {
  namespace own = field::history_entry;
  out.number(own::tick, entry.tick);
  out.number(own::unix_seconds, entry.unix_seconds);
  out.number(own::purpose, std::to_underlying(entry.purpose));
  out.text(own::player, entry.player);
  for (const Placement& placement : entry.before)
    out.message(own::before, write_placement, names.indexed(placement));
  for (const Placement& placement : entry.after)
    out.message(own::after, write_placement, names.indexed(placement));
  out.number(own::forgotten, std::to_underlying(entry.forgotten));
  out.number(own::gap, gap);

  const EditDetails& details = details_of(entry);
  out.messages(own::linked, write_link, details.linked);
  out.messages(own::unlinked, write_link, details.unlinked);
  out.messages(own::carried, write_carried, details.carried);
  for (const Contents& contents : details.spilled)
    out.message(own::spilled, write_contents, names.indexed(contents));
}

Result<Placement> read_named_placement(Reader in, const PageIds& ids) {
  Placement placement = TRY(read_placement(in, ids.types.size()));
  placement.spec.block.type = ids.types[placement.spec.block.type];
  return placement;
}

Result<Contents> read_named_contents(Reader in, const PageIds& ids) {
  Contents contents = TRY(read_contents(in, ids.resources.size()));
  contents.resource = ids.resources[contents.resource];
  return contents;
}

Result<HistoryEntry> read_entry(Reader in, uint64_t number, const PageIds& ids) {
  namespace own = field::history_entry;
  const uint64_t forgotten = in.number(own::forgotten);
  if (forgotten > std::to_underlying(Forgotten::as_oldest))
    return malformed("an entry is of an unknown kind");
  HistoryEntry entry{.number = number,
                     .tick = static_cast<Tick>(in.number(own::tick)),
                     .unix_seconds = static_cast<int64_t>(in.number(own::unix_seconds)),
                     .purpose = TRY(read_purpose(in, own::purpose)),
                     .forgotten = static_cast<Forgotten>(forgotten),
                     .player = in.text(own::player)};
  entry.before = TRY(in.list(own::before, read_named_placement, ids));
  entry.after = TRY(in.list(own::after, read_named_placement, ids));

  EditDetails details;
  details.linked = TRY(in.list(own::linked, read_link));
  details.unlinked = TRY(in.list(own::unlinked, read_link));
  details.carried = TRY(in.list(own::carried, read_carried));
  details.spilled = TRY(in.list(own::spilled, read_named_contents, ids));
  set_details(entry, std::move(details));
  entry.bounds = bounds_of(entry);
  return entry;
}

}  // namespace

// The names are known only once the entries have been written, so they come last.
void write_history_page(Writer& out, const Content& content, const HistoryPage& page) {
  PageNames names{content};
  out.number(field::history_page::first, page[0].number);
  for (uint64_t next = page[0].number; const HistoryEntry& entry : page) {
    const uint64_t gap = entry.number - std::exchange(next, entry.number + 1);
    out.message(field::history_page::entries, write_entry, entry, gap, names);
  }
  out.texts(field::history_page::types, names.types);
  out.texts(field::history_page::resources, names.resources);
}

Result<HistoryPage> read_history_page(Reader in, const Content& content) {
  const uint64_t first = in.number(field::history_page::first);
  const std::vector<Reader> entries = in.messages(field::history_page::entries);
  if (entries.empty() || first > max_count) return malformed("its numbers are out of bounds");
  PageIds ids;
  ids.types = TRY(read_type_names(in, field::history_page::types, content));
  ids.resources = TRY(read_resource_names(in, field::history_page::resources, content));

  HistoryPage page;
  for (const Reader entry : entries) {
    const auto gap = static_cast<uint32_t>(entry.number(field::history_entry::gap));
    page.push_back(
        TRY(read_entry(entry, page.empty() ? first : page.back().number + 1 + gap, ids)));
  }
  return page;
}

}  // namespace busbar::format
