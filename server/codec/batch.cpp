#include "server/codec/batch.hpp"

#include "common/wire.hpp"
#include "server/codec/blob.hpp"
#include "server/codec/blueprint.hpp"
#include "server/codec/chunk.hpp"
#include "server/codec/header.hpp"
#include "server/codec/placements.hpp"
#include "server/codec/trigger.hpp"
#include "server/codec/view.hpp"

namespace busbar::codec {
namespace {

using SavedEffect = save::v1::Effect;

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

void encode_change(const Patched& patched, SavedEffect& out) {
  out.set_actor(patched.player);
  encode_placements(patched.patch.placements, *out.mutable_patched()->mutable_placements());
  encode_stored(patched.patch.stored, *out.mutable_patched()->mutable_stored());
  out.mutable_patched()->set_purpose(static_cast<save::v1::Purpose>(patched.purpose));
  out.mutable_patched()->set_by_builder(patched.by_builder);
  encode_links(patched.patch.linked, *out.mutable_patched()->mutable_linked());
  encode_links(patched.patch.unlinked, *out.mutable_patched()->mutable_unlinked());
  encode_carried(patched.patch.carried, *out.mutable_patched()->mutable_carried());
  out.mutable_patched()->set_sets_budgets(patched.patch.sets_budgets);
  for (const auto& [entry, contents, offset] : patched.patch.refunds) {
    SavedEffect::Refund& refund = *out.mutable_patched()->add_refunds();
    refund.set_entry(entry);
    encode_contents(contents, *refund.mutable_contents());
    encode(offset, *refund.mutable_offset());
  }
}

void encode_change(const StateSet& state_set, SavedEffect& out) {
  encode(state_set.position, *out.mutable_state_set()->mutable_position());
  encode_state(state_set.state, *out.mutable_state_set()->mutable_state());
}

void encode_change(const Transferred& transferred, SavedEffect& out) {
  encode(transferred.position, *out.mutable_transferred()->mutable_position());
  out.mutable_transferred()->set_resource(transferred.resource);
  out.mutable_transferred()->set_amount(transferred.amount);
  out.set_actor(transferred.builder);
}

void encode_change(const Scaled& scaled, SavedEffect& out) {
  out.mutable_scaled()->set_type(scaled.type);
  out.mutable_scaled()->set_factor(static_cast<uint32_t>(scaled.factor));
}

void encode_change(const ChunksChanged& changed, SavedEffect& out) {
  out.mutable_chunks()->set_how(static_cast<SavedEffect::ChunksChanged::How>(changed.how));
  for (const ChunkPos chunk : changed.chunks) encode(chunk, *out.mutable_chunks()->add_chunks());
}

void encode_change(const WorldOptions& options, SavedEffect& out) {
  encode_options(options, *out.mutable_options());
}

void encode_change(const BlueprintKept& kept, SavedEffect& out) {
  encode_kept(kept, *out.mutable_blueprint());
}

void encode_change(const TriggerImage& trigger, SavedEffect& out) {
  encode_trigger(trigger, *out.mutable_trigger_added());
}

void encode_change(const TriggerRemoved& removed, SavedEffect& out) {
  encode_name(removed.key, *out.mutable_trigger_removed());
}

void encode_change(const CommandRan& outcome, SavedEffect& out) {
  out.set_command_ran(outcome.error);
  out.set_command_index(outcome.index);
}

void encode_change(const TriggersPaused& change, SavedEffect& out) {
  out.set_actor(change.owner);
  out.set_triggers_paused(change.paused);
}

void encode_change(const Drive& drive, SavedEffect& out) {
  v1::Drive& message = *out.mutable_drive();
  for (const auto& [position, figure, value] : drive.inputs) {
    for (const auto axis : axes) message.add_positions(position.*axis);
    message.add_figures(static_cast<v1::Drive::Figure>(figure));
    message.add_values(value);
  }
}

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

Result<Patch> decode_patch(const Content& content, const SavedEffect::Patched& message) {
  Patch patch{.sets_budgets = message.sets_budgets()};
  patch.placements = TRY(decode_placements(message.placements(), content.types.size()));
  patch.stored = TRY(decode_stored(content, message.stored()));
  patch.linked = TRY(decode_links(message.linked()));
  patch.unlinked = TRY(decode_links(message.unlinked()));
  patch.carried = TRY(decode_carried(message.carried()));
  for (const SavedEffect::Refund& refund : message.refunds()) {
    patch.refunds.push_back({refund.entry(),
                             TRY(decode_contents(refund.contents(), content.resources.size())),
                             TRY(decode_offset(refund.offset()))});
  }
  return patch;
}

Result<Effect> decode_change(const Content& content, const SavedEffect& effect) {
  switch (effect.change_case()) {
    case SavedEffect::kPatched: {
      Patched patched{.purpose = TRY(decode_purpose(effect.patched().purpose())),
                      .player = effect.actor(),
                      .by_builder = effect.patched().by_builder()};
      patched.patch = TRY(decode_patch(content, effect.patched()));
      return patched;
    }
    case SavedEffect::kStateSet: {
      BlockState state = TRY(decode_state(content, effect.state_set().state()));
      if (content.types[state.block.type].kind == Kind::inert) {
        return malformed("it changes the settings of a block that has none");
      }
      return StateSet{decode(effect.state_set().position()), std::move(state)};
    }
    case SavedEffect::kTransferred:
      return Transferred{
          decode(effect.transferred().position()),
          TRY(decode_index<ResourceId>(effect.transferred().resource(), content.resources)),
          effect.transferred().amount(), effect.actor()};
    case SavedEffect::kScaled:
      return Scaled{TRY(decode_index<TypeId>(effect.scaled().type(), content.types)),
                    effect.scaled().factor()};
    case SavedEffect::kChunks:
      if (!SavedEffect::ChunksChanged::How_IsValid(effect.chunks().how())) break;
      return ChunksChanged{static_cast<ChunksChanged::How>(effect.chunks().how()),
                           TRY(decode_chunks(effect.chunks().chunks()))};
    case SavedEffect::kOptions: return decode_options(effect.options());

    case SavedEffect::kBlueprint: return TRY(decode_kept(effect.blueprint()));
    case SavedEffect::kTriggerAdded: return TRY(decode_trigger(effect.trigger_added()));
    case SavedEffect::kTriggerRemoved: return TriggerRemoved{decode_name(effect.trigger_removed())};
    case SavedEffect::kCommandRan: return CommandRan{effect.command_ran(), effect.command_index()};
    case SavedEffect::kTriggersPaused:
      return TriggersPaused{effect.actor(), effect.triggers_paused()};
    case SavedEffect::kDrive: return TRY(decode_drive(effect.drive()));
    case SavedEffect::kReceipt:
    case SavedEffect::CHANGE_NOT_SET: break;
  }
  return fail(ErrorCode::unsupported, "it holds an effect of a newer version of Busbar");
}

}  // namespace

save::v1::Batch encode_batch(const Batch& batch) {
  save::v1::Batch message;
  message.set_number(batch.number);
  message.set_tick(batch.tick);
  message.set_unix_seconds(batch.unix_seconds);
  for (const Effect& effect : batch.effects)
    std::visit([&](const auto& change) { encode_change(change, *message.add_effects()); }, effect);
  return message;
}

Result<Batch> decode_batch(const Content& content, const save::v1::Batch& message) {
  if (message.tick() > max_tick) return malformed("its tick is out of bounds");
  Batch batch{message.number(), static_cast<Tick>(message.tick()), {}, message.unix_seconds()};
  for (const SavedEffect& effect : message.effects()) {
    // Receipts are the server's, and mean nothing to the simulation.
    if (!effect.has_receipt()) batch.effects.push_back(TRY(decode_change(content, effect)));
  }
  return batch;
}

}  // namespace busbar::codec
