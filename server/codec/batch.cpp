#include "server/codec/batch.hpp"

#include "common/wire.hpp"
#include "server/codec/blob.hpp"
#include "server/codec/blueprint.hpp"
#include "server/codec/chunk.hpp"
#include "server/codec/header.hpp"
#include "server/codec/placements.hpp"
#include "server/codec/trigger.hpp"
#include "server/simulation/tick/tick.hpp"

namespace busbar::codec {
namespace {

using save::v1::Effect;
using world::Content;

using StoredList = google::protobuf::RepeatedPtrField<save::v1::Design::Stored>;

void encode_stored(const world::Stored& stored, StoredList& out) {
  for (const auto& [resource, amount] : stored) {
    save::v1::Design::Stored& entry = *out.Add();
    entry.set_resource(resource);
    encode(amount, *entry.mutable_amount());
  }
}

void encode_design(const world::Design& design, save::v1::Design& out) {
  encode(design.block, *out.mutable_block());
  encode_settings(design.settings, *out.mutable_settings());
  encode_stored(design.stored, *out.mutable_stored());
}

void encode_change(const world::Patched& patched, Effect& out) {
  encode_strokes(patched.patch.strokes, *out.mutable_patched()->mutable_strokes());
  encode_stored(patched.patch.stored, *out.mutable_patched()->mutable_stored());
  out.mutable_patched()->set_purpose(static_cast<save::v1::Purpose>(patched.purpose));
}

void encode_change(const world::Redesigned& redesigned, Effect& out) {
  encode(redesigned.position, *out.mutable_redesigned()->mutable_position());
  encode_design(redesigned.design, *out.mutable_redesigned()->mutable_design());
}

void encode_change(const world::Transferred& transferred, Effect& out) {
  encode(transferred.position, *out.mutable_transferred()->mutable_position());
  out.mutable_transferred()->set_resource(transferred.resource);
  out.mutable_transferred()->set_amount(transferred.amount);
}

void encode_change(const world::Scaled& scaled, Effect& out) {
  out.mutable_scaled()->set_type(scaled.type);
  out.mutable_scaled()->set_factor(static_cast<uint32_t>(scaled.factor));
}

void encode_change(const world::ChunksChanged& changed, Effect& out) {
  out.mutable_chunks()->set_how(static_cast<Effect::ChunksChanged::How>(changed.how));
  for (const ChunkPos chunk : changed.chunks) encode(chunk, *out.mutable_chunks()->add_chunks());
}

void encode_change(const world::Options& options, Effect& out) {
  encode_options(options, *out.mutable_options());
}

void encode_change(const world::Answer& answer, Effect& out) {
  encode_answer(answer, *out.mutable_answer());
}

void encode_change(const world::BlueprintKept& kept, Effect& out) {
  encode_kept(kept, *out.mutable_blueprint());
}

void encode_change(const world::TriggerImage& trigger, Effect& out) {
  encode_trigger(trigger, *out.mutable_trigger_added());
}

void encode_change(const world::TriggerRemoved& removed, Effect& out) {
  encode_name(removed.key, *out.mutable_trigger_removed());
}

void encode_change(const world::CommandRan& outcome, Effect& out) {
  out.set_command_ran(outcome.error);
}

template <typename Id, typename Items>
Result<Id> decode_index(uint32_t index, const Items& items) {
  if (index >= items.size()) return malformed("it names a type or a resource that the save lacks");
  return static_cast<Id>(index);
}

Result<world::Stored> decode_stored(const Content& content, const StoredList& list) {
  world::Stored stored;
  for (const save::v1::Design::Stored& entry : list) {
    const auto resource = TRY(decode_index<world::ResourceId>(entry.resource(), content.resources));
    stored.emplace_back(resource, TRY(decode_amount(entry.amount())));
  }
  return stored;
}

Result<world::Design> decode_design(const Content& content, const save::v1::Design& message) {
  TRY(decode_index<TypeId>(message.block().type(), content.types));
  world::Design design{decode(message.block()), TRY(decode_settings(message.settings()))};
  design.stored = TRY(decode_stored(content, message.stored()));
  return design;
}

Result<world::Change> decode_change(const Content& content, const Effect& effect) {
  switch (effect.change_case()) {
    case Effect::kPatched: {
      world::Patched patched{.purpose = TRY(decode_purpose(effect.patched().purpose()))};
      patched.patch.strokes = TRY(decode_strokes(effect.patched().strokes(), content.types.size()));
      patched.patch.stored = TRY(decode_stored(content, effect.patched().stored()));
      return patched;
    }
    case Effect::kRedesigned: {
      world::Design design = TRY(decode_design(content, effect.redesigned().design()));
      if (content.types[design.block.type].kind == world::Kind::inert) {
        return malformed("it changes the settings of a block that has none");
      }
      return world::Redesigned{decode(effect.redesigned().position()), std::move(design)};
    }
    case Effect::kTransferred:
      return world::Transferred{
          decode(effect.transferred().position()),
          TRY(decode_index<world::ResourceId>(effect.transferred().resource(), content.resources)),
          effect.transferred().amount()};
    case Effect::kScaled:
      return world::Scaled{TRY(decode_index<TypeId>(effect.scaled().type(), content.types)),
                           effect.scaled().factor()};
    case Effect::kChunks:
      if (!Effect::ChunksChanged::How_IsValid(effect.chunks().how())) break;
      return world::ChunksChanged{static_cast<world::ChunksChanged::How>(effect.chunks().how()),
                                  TRY(decode_chunks(effect.chunks().chunks()))};
    case Effect::kOptions: return decode_options(effect.options());
    case Effect::kAnswer: return decode_answer(effect.answer());
    case Effect::kBlueprint: return TRY(decode_kept(effect.blueprint()));
    case Effect::kTriggerAdded: return TRY(decode_trigger(effect.trigger_added()));
    case Effect::kTriggerRemoved:
      return world::TriggerRemoved{decode_name(effect.trigger_removed())};
    case Effect::kCommandRan: return world::CommandRan{effect.command_ran()};
    case Effect::CHANGE_NOT_SET: break;
  }
  return fail(ErrorCode::unsupported, "it holds an effect of a newer version of Busbar");
}

}  // namespace

save::v1::Batch encode_batch(const world::Batch& batch) {
  save::v1::Batch message;
  message.set_number(batch.number);
  message.set_tick(batch.tick);
  message.set_unix_seconds(batch.unix_seconds);
  for (const world::Effect& effect : batch.effects) {
    Effect& out = *message.add_effects();
    out.set_actor(effect.actor);
    std::visit([&](const auto& change) { encode_change(change, out); }, effect.change);
  }
  return message;
}

Result<world::Batch> decode_batch(const Content& content, const save::v1::Batch& message) {
  if (message.tick() > world::max_tick) return malformed("its tick is out of bounds");
  world::Batch batch{
      message.number(), static_cast<Tick>(message.tick()), {}, message.unix_seconds()};
  for (const Effect& effect : message.effects()) {
    world::Change change = TRY(decode_change(content, effect));
    batch.effects.push_back({effect.actor(), std::move(change)});
  }
  return batch;
}

}  // namespace busbar::codec
