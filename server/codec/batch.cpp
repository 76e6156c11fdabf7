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

using StoredList = google::protobuf::RepeatedPtrField<save::v1::BlockState::Stored>;

void encode_stored(const Stored& stored, StoredList& out) {
  for (const auto& [resource, amount] : stored) {
    save::v1::BlockState::Stored& entry = *out.Add();
    entry.set_resource(resource);
    encode(amount, *entry.mutable_amount());
  }
}

void encode_state(const BlockState& state, save::v1::BlockState& out) {
  encode(state.block, *out.mutable_block());
  encode_settings(state.settings, *out.mutable_settings());
  encode_stored(state.stored, *out.mutable_stored());
}

void encode_change(const Patched& patched, Effect& out) {
  encode_placements(patched.patch.placements, *out.mutable_patched()->mutable_placements());
  encode_stored(patched.patch.stored, *out.mutable_patched()->mutable_stored());
  out.mutable_patched()->set_purpose(static_cast<save::v1::Purpose>(patched.purpose));
}

void encode_change(const StateSet& state_set, Effect& out) {
  encode(state_set.position, *out.mutable_state_set()->mutable_position());
  encode_state(state_set.state, *out.mutable_state_set()->mutable_state());
}

void encode_change(const Transferred& transferred, Effect& out) {
  encode(transferred.position, *out.mutable_transferred()->mutable_position());
  out.mutable_transferred()->set_resource(transferred.resource);
  out.mutable_transferred()->set_amount(transferred.amount);
}

void encode_change(const Scaled& scaled, Effect& out) {
  out.mutable_scaled()->set_type(scaled.type);
  out.mutable_scaled()->set_factor(static_cast<uint32_t>(scaled.factor));
}

void encode_change(const ChunksChanged& changed, Effect& out) {
  out.mutable_chunks()->set_how(static_cast<Effect::ChunksChanged::How>(changed.how));
  for (const ChunkPos chunk : changed.chunks) encode(chunk, *out.mutable_chunks()->add_chunks());
}

void encode_change(const WorldOptions& options, Effect& out) {
  encode_options(options, *out.mutable_options());
}

void encode_change(const Receipt& receipt, Effect& out) {
  encode_receipt(receipt, *out.mutable_receipt());
}

void encode_change(const BlueprintKept& kept, Effect& out) {
  encode_kept(kept, *out.mutable_blueprint());
}

void encode_change(const TriggerImage& trigger, Effect& out) {
  encode_trigger(trigger, *out.mutable_trigger_added());
}

void encode_change(const TriggerRemoved& removed, Effect& out) {
  encode_name(removed.key, *out.mutable_trigger_removed());
}

void encode_change(const CommandRan& outcome, Effect& out) { out.set_command_ran(outcome.error); }

template <typename Id, typename Items>
Result<Id> decode_index(uint32_t index, const Items& items) {
  if (index >= items.size()) return malformed("it names a type or a resource that the save lacks");
  return static_cast<Id>(index);
}

Result<Stored> decode_stored(const Content& content, const StoredList& list) {
  Stored stored;
  for (const save::v1::BlockState::Stored& entry : list) {
    const auto resource = TRY(decode_index<ResourceId>(entry.resource(), content.resources));
    stored.emplace_back(resource, TRY(decode_amount(entry.amount())));
  }
  return stored;
}

Result<BlockState> decode_state(const Content& content, const save::v1::BlockState& message) {
  TRY(decode_index<TypeId>(message.block().type(), content.types));
  BlockState state{decode(message.block()), TRY(decode_settings(message.settings()))};
  state.stored = TRY(decode_stored(content, message.stored()));
  return state;
}

Result<Change> decode_change(const Content& content, const Effect& effect) {
  switch (effect.change_case()) {
    case Effect::kPatched: {
      Patched patched{.purpose = TRY(decode_purpose(effect.patched().purpose()))};
      patched.patch.placements =
          TRY(decode_placements(effect.patched().placements(), content.types.size()));
      patched.patch.stored = TRY(decode_stored(content, effect.patched().stored()));
      return patched;
    }
    case Effect::kStateSet: {
      BlockState state = TRY(decode_state(content, effect.state_set().state()));
      if (content.types[state.block.type].kind == Kind::inert) {
        return malformed("it changes the settings of a block that has none");
      }
      return StateSet{decode(effect.state_set().position()), std::move(state)};
    }
    case Effect::kTransferred:
      return Transferred{
          decode(effect.transferred().position()),
          TRY(decode_index<ResourceId>(effect.transferred().resource(), content.resources)),
          effect.transferred().amount()};
    case Effect::kScaled:
      return Scaled{TRY(decode_index<TypeId>(effect.scaled().type(), content.types)),
                    effect.scaled().factor()};
    case Effect::kChunks:
      if (!Effect::ChunksChanged::How_IsValid(effect.chunks().how())) break;
      return ChunksChanged{static_cast<ChunksChanged::How>(effect.chunks().how()),
                           TRY(decode_chunks(effect.chunks().chunks()))};
    case Effect::kOptions: return decode_options(effect.options());
    case Effect::kReceipt: return decode_receipt(effect.receipt());
    case Effect::kBlueprint: return TRY(decode_kept(effect.blueprint()));
    case Effect::kTriggerAdded: return TRY(decode_trigger(effect.trigger_added()));
    case Effect::kTriggerRemoved: return TriggerRemoved{decode_name(effect.trigger_removed())};
    case Effect::kCommandRan: return CommandRan{effect.command_ran()};
    case Effect::CHANGE_NOT_SET: break;
  }
  return fail(ErrorCode::unsupported, "it holds an effect of a newer version of Busbar");
}

}  // namespace

save::v1::Batch encode_batch(const Batch& batch) {
  save::v1::Batch message;
  message.set_number(batch.number);
  message.set_tick(batch.tick);
  message.set_unix_seconds(batch.unix_seconds);
  for (const busbar::Effect& effect : batch.effects) {
    Effect& out = *message.add_effects();
    out.set_actor(effect.actor);
    std::visit([&](const auto& change) { encode_change(change, out); }, effect.change);
  }
  return message;
}

Result<Batch> decode_batch(const Content& content, const save::v1::Batch& message) {
  if (message.tick() > max_tick) return malformed("its tick is out of bounds");
  Batch batch{message.number(), static_cast<Tick>(message.tick()), {}, message.unix_seconds()};
  for (const Effect& effect : message.effects()) {
    Change change = TRY(decode_change(content, effect));
    batch.effects.push_back({effect.actor(), std::move(change)});
  }
  return batch;
}

}  // namespace busbar::codec
