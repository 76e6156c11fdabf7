#include "server/codec/header.hpp"

#include <algorithm>

#include "server/codec/blob.hpp"
#include "server/codec/blueprint.hpp"
#include "server/codec/chunk.hpp"
#include "server/codec/placements.hpp"
#include "server/codec/trigger.hpp"
#include "server/codec/view.hpp"

namespace busbar::codec {
namespace {

Result<PortType> decode_port(const v1::BlockType::Port& port, size_t resources) {
  const bool conducts = port.use() == v1::BlockType::Port::USE_CONDUCTS;
  if (port.use() < v1::BlockType::Port::USE_CONDUCTS ||
      port.use() > v1::BlockType::Port::USE_STORES || port.resource() >= resources ||
      std::max(port.rate(), port.discharge_rate()) > max_rate ||
      std::cmp_greater(port.capacity(), conducts ? max_buffer : max_capacity)) {
    return malformed("a type's port is out of bounds");
  }
  return PortType{static_cast<Use>(port.use()), static_cast<ResourceId>(port.resource()),
                  static_cast<Amount>(port.rate()), static_cast<Amount>(port.capacity()),
                  port.has_discharge_rate()
                      ? OptionalAmount(static_cast<Amount>(port.discharge_rate()))
                      : std::nullopt};
}

Result<BlockType> decode_type(const v1::BlockType& message, size_t resources) {
  if (message.covers() > max_covers || message.reach() > max_reach || message.tank() > max_tank)
    return malformed("a type is out of bounds");
  BlockType type{.name = message.name(),
                 .priority = static_cast<int16_t>(message.priority()),
                 .missing = message.missing(),
                 .surplus = message.surplus(),
                 .covers = static_cast<uint8_t>(message.covers()),
                 .reach = static_cast<uint16_t>(message.reach()),
                 .tank = static_cast<uint16_t>(std::max(message.tank(), 1U)),
                 .aliases = {message.aliases().begin(), message.aliases().end()}};
  for (const auto& port : message.ports()) type.ports.push_back(TRY(decode_port(port, resources)));
  if (message.has_size()) type.size = TRY(decode_extent(message.size()));
  type.kind = TRY(kind_of(type.ports));
  TRY(check_keys_fit_kind(type));
  if (!std::ranges::is_sorted(type.ports, {}, &PortType::use) ||
      (type.kind == Kind::conduit && type.ports.size() > 1) ||
      (type.missing && !type.ports.empty())) {
    return malformed("a type's ports do not go together");
  }
  return type;
}

Result<Content> decode_content(const v1::Content& message) {
  Content content{.types = {}, .direct_contacts = !message.no_direct_contacts()};
  for (const v1::Resource& resource : message.resources()) {
    content.resources.push_back({resource.name(), resource.unit()});
  }
  for (const v1::BlockType& type : message.types()) {
    content.types.push_back(TRY(decode_type(type, content.resources.size())));
  }
  if (content.types.empty() || content.types[air] != Content().types[air]) {
    return malformed("its first type is not air");
  }
  return content;
}

Result<LedgerEntry> decode_account(const save::v1::Header::LedgerEntry& message) {
  LedgerEntry account;
  account.produced.amount = TRY(decode_amount(message.produced()));
  account.consumed.amount = TRY(decode_amount(message.consumed()));
  account.inserted = TRY(decode_amount(message.inserted()));
  account.extracted = TRY(decode_amount(message.extracted()));
  account.spilled = TRY(decode_amount(message.spilled()));
  return account;
}

}  // namespace

save::v1::Header encode_header(const WorldHeader& header) {
  save::v1::Header message;
  message.set_rules_version(rules_version);
  encode_content(*header.content, *message.mutable_content());
  encode_options(header.options, *message.mutable_options());
  message.set_tick(header.tick);
  message.set_last_batch(header.last_batch);
  for (size_t type = 0; type < header.scales.size(); ++type) {
    save::v1::Header::Type& entry = *message.add_types();
    entry.set_scale(static_cast<uint32_t>(header.scales[type]));
    entry.set_ever_placed(header.ever_placed[type]);
  }
  for (const LedgerEntry& account : header.ledger) {
    save::v1::Header::LedgerEntry& entry = *message.add_ledger();
    encode(account.produced.amount, *entry.mutable_produced());
    encode(account.inserted, *entry.mutable_inserted());
    encode(account.consumed.amount, *entry.mutable_consumed());
    encode(account.extracted, *entry.mutable_extracted());
    encode(account.spilled, *entry.mutable_spilled());
  }
  for (const auto& [where, passed] : header.passed) {
    save::v1::Header::Passed& entry = *message.add_passed();
    encode(where.first, *entry.mutable_position());
    entry.set_resource(where.second);
    entry.set_inserted(passed.in);
    entry.set_extracted(passed.out);
  }

  for (const ChunkPos chunk : header.pins) encode(chunk, *message.add_pins());
  for (const ChunkPos chunk : header.loaded) encode(chunk, *message.add_loaded());
  for (const auto& [key, blueprint] : header.blueprints)
    encode_kept({key, blueprint}, *message.add_blueprints());
  for (const auto& trigger : header.triggers) encode_trigger(trigger, *message.add_triggers());
  for (const auto& command : header.commands) encode_command(command, *message.add_commands());
  for (const std::string& owner : header.paused_owners) message.add_paused_owners(owner);
  for (const auto& [chunk, builder, blocks, machines] : header.built) {
    save::v1::Header::Built& entry = *message.add_built();
    encode(chunk, *entry.mutable_chunk());
    entry.set_builder(builder);
    entry.set_blocks(blocks);
    entry.set_machines(machines);
  }
  encode_links(header.cut_links, *message.mutable_cut_links());
  return message;
}

Result<WorldHeader> decode_header(const save::v1::Header& message) {
  if (message.types_size() != message.content().types_size() ||
      message.ledger_size() != message.content().resources_size() || message.tick() > max_tick) {
    return malformed("its parts do not agree");
  }
  WorldHeader header{.options = decode_options(message.options()),
                     .tick = static_cast<Tick>(message.tick()),
                     .last_batch = message.last_batch()};
  header.content = std::make_shared<const Content>(TRY(decode_content(message.content())));
  for (const save::v1::Header::Type& entry : message.types()) {
    header.scales.push_back(std::min<Amount>(entry.scale(), unit));
    header.ever_placed.push_back(entry.ever_placed());
  }
  for (const auto& entry : message.ledger()) header.ledger.push_back(TRY(decode_account(entry)));
  for (const save::v1::Header::Passed& entry : message.passed()) {
    if (entry.resource() >= header.ledger.size() ||
        std::max(entry.inserted(), entry.extracted()) > max_rate) {
      return malformed("what has passed a block is out of bounds");
    }
    header.passed[{decode(entry.position()), entry.resource()}] = {
        static_cast<Amount>(entry.inserted()), static_cast<Amount>(entry.extracted())};
  }

  header.pins = TRY(decode_chunks(message.pins()));
  header.loaded = TRY(decode_chunks(message.loaded()));
  for (const save::v1::KeptBlueprint& entry : message.blueprints()) {
    BlueprintKept kept = TRY(decode_kept(entry));
    if (kept.blueprint) header.blueprints[kept.key] = std::move(kept.blueprint);
  }
  for (const auto& trigger : message.triggers())
    header.triggers.push_back(TRY(decode_trigger(trigger)));
  for (const auto& command : message.commands()) header.commands.push_back(decode_command(command));
  header.paused_owners.insert(message.paused_owners().begin(), message.paused_owners().end());
  for (const save::v1::Header::Built& entry : message.built()) {
    header.built.push_back({decode(entry.chunk()), entry.builder(), entry.blocks(),
                            std::min(entry.machines(), entry.blocks())});
  }
  header.cut_links = TRY(decode_links(message.cut_links()));
  return header;
}

void encode_options(const WorldOptions& options, save::v1::Options& out) {
  out.set_keep_loaded(options.keep_loaded);
  out.set_backends_only(options.backends_only);
  out.set_restore_contents(options.restore_contents);
}

WorldOptions decode_options(const save::v1::Options& message) {
  return {message.keep_loaded(), message.backends_only(), message.restore_contents()};
}

Result<std::vector<ChunkPos>> decode_chunks(const ChunkList& list) {
  std::vector<ChunkPos> chunks;
  for (const v1::ChunkPosition& position : list) {
    if (!inside_world(chunks.emplace_back(decode(position)))) {
      return malformed("it names a chunk outside the world");
    }
  }
  return chunks;
}

}  // namespace busbar::codec
