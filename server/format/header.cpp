#include "server/format/header.hpp"

#include <algorithm>

#include "server/format/blueprint.hpp"
#include "server/format/content.hpp"
#include "server/format/trigger.hpp"
#include "server/format/values.hpp"

namespace busbar::format {
namespace {

void write_type_state(Writer& out, Amount scale, bool ever_placed) {
  out.number(field::header_type::scale, scale);
  out.number(field::header_type::ever_placed, ever_placed);
}

void write_ledger_entry(Writer& out, const LedgerEntry& entry) {
  out.message(field::ledger_entry::produced, write_total, entry.produced.amount);
  out.message(field::ledger_entry::inserted, write_total, entry.inserted);
  out.message(field::ledger_entry::consumed, write_total, entry.consumed.amount);
  out.message(field::ledger_entry::extracted, write_total, entry.extracted);
  out.message(field::ledger_entry::spilled, write_total, entry.spilled);
}

Result<LedgerEntry> read_ledger_entry(Reader in) {
  LedgerEntry entry;
  entry.produced.amount = TRY(read_total(in.message(field::ledger_entry::produced)));
  entry.inserted = TRY(read_total(in.message(field::ledger_entry::inserted)));
  entry.consumed.amount = TRY(read_total(in.message(field::ledger_entry::consumed)));
  entry.extracted = TRY(read_total(in.message(field::ledger_entry::extracted)));
  entry.spilled = TRY(read_total(in.message(field::ledger_entry::spilled)));
  return entry;
}

void write_passed(Writer& out, const PassedAmounts::value_type& entry) {
  const auto& [where, passed] = entry;
  out.message(field::passed::position, write_position, where.first);
  out.number(field::passed::resource, where.second);
  out.number(field::passed::inserted, passed.in);
  out.number(field::passed::extracted, passed.out);
}

Result<> read_passed(Reader in, WorldHeader& header) {
  const Position position = read_position(in.message(field::passed::position));
  const uint64_t resource = in.number(field::passed::resource);
  const uint64_t inserted = in.number(field::passed::inserted);
  const uint64_t extracted = in.number(field::passed::extracted);
  if (resource >= header.ledger.size() || std::max(inserted, extracted) > max_rate)
    return malformed("what has passed a block is out of bounds");
  header.passed[{position, static_cast<ResourceId>(resource)}] = {static_cast<Amount>(inserted),
                                                                  static_cast<Amount>(extracted)};
  return {};
}

void write_built(Writer& out, const Built& built) {
  out.message(field::built::chunk, write_chunk_position, built.chunk);
  out.text(field::built::builder, built.builder);
  out.number(field::built::blocks, built.blocks);
  out.number(field::built::machines, built.machines);
}

Result<Built> read_built(Reader in) {
  const ChunkPos chunk = TRY(read_chunk_position(in.message(field::built::chunk)));
  const auto blocks = static_cast<uint32_t>(in.number(field::built::blocks));
  const auto machines = static_cast<uint32_t>(in.number(field::built::machines));
  return Built{chunk, in.text(field::built::builder), blocks, std::min(machines, blocks)};
}

// They come from a hash table, whose order differs between platforms.
std::vector<Built> by_chunk(std::vector<Built> built) {
  std::ranges::stable_sort(built, {}, &Built::chunk);
  return built;
}

}  // namespace

void write_header(Writer& out, const WorldHeader& header) {
  namespace own = field::header;
  out.number(own::rules_version, rules_version);
  out.message(own::content, write_content, *header.content);
  out.message(own::options, write_options, header.options);
  out.number(own::tick, header.tick);
  out.number(own::last_batch, header.last_batch);
  for (size_t type = 0; type < header.scales.size(); ++type)
    out.message(own::types, write_type_state, header.scales[type], header.ever_placed[type]);
  out.messages(own::ledger, write_ledger_entry, header.ledger);
  out.messages(own::passed, write_passed, header.passed);
  out.messages(own::pins, write_chunk_position, header.pins);
  out.messages(own::loaded, write_chunk_position, header.loaded);
  for (const auto& [key, blueprint] : header.blueprints)
    out.message(own::blueprints, write_kept_blueprint, BlueprintKept{key, blueprint});
  out.messages(own::triggers, write_trigger, header.triggers);
  out.messages(own::commands, write_fired_command, header.commands);
  out.texts(own::paused_owners, header.paused_owners);
  out.messages(own::built, write_built, by_chunk(header.built));
  out.messages(own::cut_links, write_link, header.cut_links);
}

Result<WorldHeader> read_header(Reader in) {
  namespace own = field::header;
  const uint64_t tick = in.number(own::tick);
  WorldHeader header{.options = read_options(in.message(own::options)),
                     .tick = static_cast<Tick>(tick),
                     .last_batch = in.number(own::last_batch)};
  if (tick > max_tick || header.last_batch > max_count)
    return malformed("its tick or its batch is out of bounds");
  header.content = std::make_shared<const Content>(TRY(read_content(in.message(own::content))));
  const std::vector<Reader> types = in.messages(own::types);
  if (types.size() != header.content->types.size() ||
      in.messages(own::ledger).size() != header.content->resources.size()) {
    return malformed("its parts do not agree");
  }
  for (const Reader type : types) {
    const uint64_t scale = type.number(field::header_type::scale);
    header.scales.push_back(static_cast<Amount>(std::min<uint64_t>(scale, unit)));
    header.ever_placed.push_back(type.flag(field::header_type::ever_placed));
  }
  header.ledger = TRY(in.list(own::ledger, read_ledger_entry));
  for (const Reader passed : in.messages(own::passed)) TRY(read_passed(passed, header));

  header.pins = TRY(in.list(own::pins, read_chunk_position));
  header.loaded = TRY(in.list(own::loaded, read_chunk_position));
  for (const BlueprintKept& kept : TRY(in.list(own::blueprints, read_kept_blueprint))) {
    if (kept.blueprint) header.blueprints[kept.key] = kept.blueprint;
  }
  header.triggers = TRY(in.list(own::triggers, read_trigger));
  for (const Reader command : in.messages(own::commands))
    header.commands.push_back(read_fired_command(command));
  for (const std::string& owner : in.texts(own::paused_owners)) header.paused_owners.insert(owner);
  header.built = TRY(in.list(own::built, read_built));
  header.cut_links = TRY(in.list(own::cut_links, read_link));
  return header;
}

void write_options(Writer& out, const WorldOptions& options) {
  out.number(field::options::keep_loaded, options.keep_loaded);
  out.number(field::options::backends_only, options.backends_only);
  out.number(field::options::restore_contents, options.restore_contents);
}

WorldOptions read_options(Reader in) {
  return {in.flag(field::options::keep_loaded), in.flag(field::options::backends_only),
          in.flag(field::options::restore_contents)};
}

}  // namespace busbar::format
