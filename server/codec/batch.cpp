#include "server/codec/batch.hpp"

#include "common/overloads.hpp"
#include "server/format/blueprint.hpp"
#include "server/format/header.hpp"
#include "server/format/placements.hpp"
#include "server/format/trigger.hpp"
#include "server/format/values.hpp"

namespace busbar::codec {
namespace {

using namespace format;

template <typename Id>
Result<Id> read_id(Reader in, Field field, const auto& items) {
  const uint64_t id = in.number(field);
  if (id >= items.size()) return malformed("it names a type or a resource that the save lacks");
  return static_cast<Id>(id);
}

void write_stored_amount(Writer& out, const Stored::value_type& stored) {
  out.number(field::stored::resource, stored.first);
  out.message(field::stored::amount, write_total, stored.second);
}

Result<Stored::value_type> read_stored_amount(Reader in, const Content& content) {
  return std::pair{TRY(read_id<ResourceId>(in, field::stored::resource, content.resources)),
                   TRY(read_total(in.message(field::stored::amount)))};
}

void write_refund(Writer& out, const Refund& refund) {
  out.number(field::refund::entry, refund.entry);
  out.message(field::refund::contents, write_contents, refund.contents);
  out.message(field::refund::offset, write_position, refund.offset);
}

Result<Refund> read_refund(Reader in, const Content& content) {
  return Refund{in.number(field::refund::entry),
                TRY(read_contents(in.message(field::refund::contents), content.resources.size())),
                TRY(read_offset(in.message(field::refund::offset)))};
}

void write_patched(Writer& out, const Patched& patched) {
  namespace own = field::patched;
  const Patch& patch = patched.patch;
  out.messages(own::placements, write_placement, patch.placements);
  out.messages(own::stored, write_stored_amount, patch.stored);
  out.number(own::purpose, std::to_underlying(patched.purpose));
  out.number(own::by_builder, patched.by_builder);
  out.messages(own::linked, write_link, patch.linked);
  out.messages(own::unlinked, write_link, patch.unlinked);
  out.messages(own::carried, write_carried, patch.carried);
  out.messages(own::refunds, write_refund, patch.refunds);
  out.number(own::sets_budgets, patch.sets_budgets);
}

Result<Patched> read_patched(Reader in, const Content& content, const std::string& actor) {
  namespace own = field::patched;
  const Purpose purpose = TRY(read_purpose(in, own::purpose));
  Patch patch{.sets_budgets = in.flag(own::sets_budgets)};
  patch.placements = TRY(in.list(own::placements, read_placement, content.types.size()));
  patch.stored = TRY(in.list(own::stored, read_stored_amount, content));
  patch.linked = TRY(in.list(own::linked, read_link));
  patch.unlinked = TRY(in.list(own::unlinked, read_link));
  patch.carried = TRY(in.list(own::carried, read_carried));
  patch.refunds = TRY(in.list(own::refunds, read_refund, content));
  return Patched{std::move(patch), purpose, actor, in.flag(own::by_builder)};
}

void write_block_state(Writer& out, const BlockState& state) {
  out.message(field::block_state::block, write_block, state.block);
  out.message(field::block_state::settings, write_settings, state.settings);
  out.messages(field::block_state::stored, write_stored_amount, state.stored);
}

void write_state_set(Writer& out, const StateSet& set) {
  out.message(field::state_set::position, write_position, set.position);
  out.message(field::state_set::state, write_block_state, set.state);
}

Result<StateSet> read_state_set(Reader in, const Content& content) {
  const Reader saved = in.message(field::state_set::state);
  BlockState state{TRY(read_block(saved.message(field::block_state::block), content.types.size())),
                   TRY(read_settings(saved.message(field::block_state::settings)))};
  state.stored = TRY(saved.list(field::block_state::stored, read_stored_amount, content));
  if (content.types[state.block.type].kind == Kind::inert)
    return malformed("it changes the settings of a block that has none");
  return StateSet{read_position(in.message(field::state_set::position)), std::move(state)};
}

void write_transferred(Writer& out, const Transferred& transferred) {
  out.message(field::transferred::position, write_position, transferred.position);
  out.number(field::transferred::resource, transferred.resource);
  out.signed_number(field::transferred::amount, transferred.amount);
}

Result<Transferred> read_transferred(Reader in, const Content& content, const std::string& actor) {
  return Transferred{read_position(in.message(field::transferred::position)),
                     TRY(read_id<ResourceId>(in, field::transferred::resource, content.resources)),
                     in.sint64(field::transferred::amount), actor};
}

void write_scaled(Writer& out, const Scaled& scaled) {
  out.number(field::scaled::type, scaled.type);
  out.number(field::scaled::factor, scaled.factor);
}

Result<Scaled> read_scaled(Reader in, const Content& content) {
  return Scaled{TRY(read_id<TypeId>(in, field::scaled::type, content.types)),
                static_cast<uint32_t>(in.number(field::scaled::factor))};
}

std::unexpected<Error> unknown_effect() {
  return fail(ErrorCode::unsupported, "it holds an effect of a newer version of Busbar");
}

void write_chunks_changed(Writer& out, const ChunksChanged& changed) {
  out.number(field::chunks_changed::how, std::to_underlying(changed.how));
  out.messages(field::chunks_changed::chunks, write_chunk_position, changed.chunks);
}

Result<ChunksChanged> read_chunks_changed(Reader in) {
  const uint64_t how = in.number(field::chunks_changed::how);
  if (how > std::to_underlying(ChunksChanged::How::reset)) return unknown_effect();
  return ChunksChanged{static_cast<ChunksChanged::How>(how),
                       TRY(in.list(field::chunks_changed::chunks, read_chunk_position))};
}

void write_drive(Writer& out, const Drive& drive) {
  std::vector<int64_t> coordinates;
  std::vector<uint32_t> figures;
  std::vector<int64_t> values;
  for (const auto& [position, figure, value] : drive.inputs) {
    for (const auto axis : axes) coordinates.push_back(position.*axis);
    figures.push_back(std::to_underlying(figure));
    values.push_back(value);
  }
  out.signed_numbers(field::drive::positions, coordinates);
  out.numbers(field::drive::figures, figures);
  out.signed_numbers(field::drive::values, values);
}

// The simulation checks the values.
Result<Drive> read_drive(Reader in) {
  const std::vector<int64_t> coordinates = in.signed_numbers(field::drive::positions);
  const std::vector<uint64_t> figures = in.numbers(field::drive::figures);
  const std::vector<int64_t> values = in.signed_numbers(field::drive::values);
  if (coordinates.size() != axes.size() * values.size() || figures.size() != values.size())
    return malformed("the lists of a drive differ in length");
  Drive drive;
  auto coordinate = coordinates.begin();
  for (size_t i = 0; i < values.size(); ++i) {
    if (figures[i] > std::to_underlying(Figure::stored)) return unknown_effect();
    DriveInput input{.figure = static_cast<Figure>(figures[i]), .value = values[i]};
    for (const auto axis : axes) input.position.*axis = static_cast<int32_t>(*coordinate++);
    drive.inputs.push_back(input);
  }
  return drive;
}

void write_effect(Writer& out, const Effect& effect) {
  namespace own = field::effect;
  std::visit(
      Overloads{
          [&](const Patched& patched) {
            out.text(own::actor, patched.player);
            out.message(own::patched, write_patched, patched);
          },
          [&](const StateSet& set) { out.message(own::state_set, write_state_set, set); },
          [&](const Transferred& transferred) {
            out.text(own::actor, transferred.builder);
            out.message(own::transferred, write_transferred, transferred);
          },
          [&](const Scaled& scaled) { out.message(own::scaled, write_scaled, scaled); },
          [&](const ChunksChanged& changed) {
            out.message(own::chunks, write_chunks_changed, changed);
          },
          [&](const WorldOptions& options) { out.message(own::options, write_options, options); },
          [&](const BlueprintKept& kept) {
            out.message(own::blueprint, write_kept_blueprint, kept);
          },
          [&](const TriggerImage& trigger) {
            out.message(own::trigger_added, write_trigger, trigger);
          },
          [&](const TriggerRemoved& removed) {
            out.message(own::trigger_removed, write_owned_name, removed.key);
          },
          [&](const CommandRan& ran) {
            out.optional_text(own::command_ran, ran.error);
            out.number(own::command_index, ran.index);
          },
          [&](const TriggersPaused& change) {
            out.text(own::actor, change.owner);
            out.optional_number(own::triggers_paused, change.paused);
          },
          [&](const Drive& drive) { out.message(own::drive, write_drive, drive); }},
      effect);
}

Result<Effect> read_effect(Reader in, const Content& content) {
  namespace own = field::effect;
  const std::string actor = in.text(own::actor);
  std::optional<Reader> change;
  const auto is = [&](Field field) { return (change = in.optional_message(field)).has_value(); };
  if (is(own::patched)) return read_patched(*change, content, actor);
  if (is(own::state_set)) return read_state_set(*change, content);
  if (is(own::transferred)) return read_transferred(*change, content, actor);
  if (is(own::scaled)) return read_scaled(*change, content);
  if (is(own::chunks)) return read_chunks_changed(*change);
  if (is(own::options)) return read_options(*change);
  if (is(own::blueprint)) return read_kept_blueprint(*change);
  if (is(own::trigger_added)) return read_trigger(*change);
  if (is(own::trigger_removed)) return TriggerRemoved{read_owned_name(*change)};
  if (is(own::drive)) return read_drive(*change);
  if (is(own::command_ran))
    return CommandRan{in.text(own::command_ran),
                      static_cast<uint32_t>(in.number(own::command_index))};
  if (const auto paused = in.optional_number(own::triggers_paused))
    return TriggersPaused{actor, *paused != 0};
  return unknown_effect();
}

}  // namespace

void write_batch(Writer& out, const Batch& batch) {
  out.number(field::batch::number, batch.number);
  out.number(field::batch::tick, batch.tick);
  out.messages(field::batch::effects, write_effect, batch.effects);
  out.number(field::batch::unix_seconds, batch.unix_seconds);
}

Result<Batch> read_batch(Reader in, const Content& content) {
  const uint64_t tick = in.number(field::batch::tick);
  if (tick > max_tick) return malformed("its tick is out of bounds");
  Batch batch{.number = in.number(field::batch::number),
              .tick = static_cast<Tick>(tick),
              .unix_seconds = static_cast<int64_t>(in.number(field::batch::unix_seconds))};
  for (const Reader effect : in.messages(field::batch::effects)) {
    if (!effect.optional_message(field::effect::receipt))
      batch.effects.push_back(TRY(read_effect(effect, content)));
  }
  return batch;
}

}  // namespace busbar::codec
