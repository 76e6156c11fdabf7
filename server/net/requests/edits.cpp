#include "server/net/requests/edits.hpp"

#include "common/text.hpp"
#include "server/codec/blueprint.hpp"
#include "server/simulation/edits/apply.hpp"
#include "server/simulation/edits/blueprints.hpp"
#include "server/simulation/triggers/commands.hpp"
#include "server/simulation/triggers/triggers.hpp"

namespace busbar::net {
namespace {

using host::Role;

constexpr int max_preview_cells = 4096;

// What these take of a builder's allowance, in blocks. An import may unpack to a tick's worth.
constexpr uint64_t trigger_work = 32;
constexpr uint64_t imports_a_tick = 4;

Result<Edit> decode_place(Position from, const v1::Area* area, Place place) {
  if (area != nullptr && !v1::Area::Shape_IsValid(area->shape()))
    return fail(ErrorCode::unsupported, "unknown shape");
  place.from = from;
  place.to = area != nullptr ? decode(area->to()) : from;
  if (area != nullptr) place.shape = static_cast<Shape>(area->shape());
  return place;
}

Result<Edit> decode_edit(const v1::Edit& edit) {
  using enum Transfer::Direction;
  const Position position = decode(edit.position());
  const auto move = [&](auto direction, const v1::Edit::Transfer& transfer) {
    return Move{position, direction, transfer.amount(), transfer.resource(), transfer.simulate()};
  };
  switch (edit.edit_case()) {
    case v1::Edit::kPlace: {
      Place place{.type = edit.place().type(), .replace = edit.place().replace()};
      for (const v1::Property& each : edit.place().properties())
        place.properties.emplace_back(each.name(), each.value());
      return decode_place(position, edit.place().has_area() ? &edit.place().area() : nullptr,
                          std::move(place));
    }
    case v1::Edit::kRemove:
      return decode_place(position, edit.remove().has_area() ? &edit.remove().area() : nullptr,
                          {.type = "air", .replace = true});
    case v1::Edit::kPaste: {
      const v1::Edit::Paste& paste = edit.paste();
      if (paste.quarter_turns() > 3 || !v1::Edit::Paste::Mirror_IsValid(paste.mirror())) {
        return invalid("a paste has 0 to 3 quarter turns, and a mirror in x or z");
      }
      return Paste{paste.name(),
                   position,
                   {paste.quarter_turns(), static_cast<Mirror>(paste.mirror())},
                   paste.replace()};
    }
    case v1::Edit::kRollback: {
      Rollback rollback{edit.rollback().player(), edit.rollback().seconds(), position};
      if (edit.rollback().has_radius()) rollback.radius = edit.rollback().radius();
      return rollback;
    }
    case v1::Edit::kUndo: return Revert{Purpose::undo};
    case v1::Edit::kRedo: return Revert{Purpose::redo};
    case v1::Edit::kSet: return SetProperty{position, edit.set().name(), edit.set().value()};
    case v1::Edit::kInsert: return move(insert, edit.insert());
    case v1::Edit::kExtract: return move(extract, edit.extract());
    case v1::Edit::kCopy: return Copy{position, decode(edit.copy().to()), edit.copy().name()};
    default: return fail(ErrorCode::unsupported, "unknown edit");
  }
}

Result<> charge(Editor& editor, uint64_t work) {
  if (editor.trusted) return {};
  if (!spend(editor.allowance, 0, std::nullopt))
    return fail(ErrorCode::busy, "you have asked for all that one tick allows; try again");
  editor.allowance.searched += work;
  return {};
}

Result<Outcome> import_blueprint(World& world, Editor& editor,
                                 const v1::Edit::ImportBlueprint& request) {
  TRY(charge(editor, editor.allowance.limit / imports_a_tick));
  Blueprint blueprint = TRY(codec::import_blueprint(
      request.text(), std::min(editor.allowance.limit, max_blueprint_blocks)));
  TRY(check_types(*world.content, blueprint));
  const uint64_t blocks = volume_of(blueprint.placements);
  TRY(keep_blueprint(world, editor, request.name(), std::move(blueprint)));
  return Outcome{.blocks = blocks};
}

Result<Outcome> run_edit(const Caller& c, Editor& editor, const v1::Edit& edit) {
  switch (edit.edit_case()) {
    case v1::Edit::kScale: {
      TRY(check_trusted(editor, "scale"));
      const TypeId type = TRY(find_type(*c.world.content, edit.scale().type()));
      TRY(set_scale(c.world, type, edit.scale().factor()));
      return {};
    }
    case v1::Edit::kImportBlueprint:
      return import_blueprint(c.world, editor, edit.import_blueprint());
    case v1::Edit::kRemoveBlueprint:
      TRY(remove_blueprint(c.world, editor, edit.remove_blueprint().name()));
      return {};
    case v1::Edit::kAddTrigger:
      TRY(charge(editor, trigger_work));
      TRY(add_trigger(c.world, editor, {lower_case(c.player.name), c.player.guest},
                      edit.add_trigger().name(), edit.add_trigger().text()));
      return {};
    case v1::Edit::kRemoveTrigger:
      TRY(remove_trigger(c.world, name_for(editor, edit.remove_trigger().name())));
      return {};
    default: return apply_edit(c.world, editor, TRY(decode_edit(edit)));
  }
}

void encode_outcome(const v1::Edit& edit, Result<Outcome> outcome, v1::EditResult& out) {
  if (!outcome) {
    if (edit.has_position() && !outcome.error().position)
      outcome.error().position = decode(edit.position());
    return encode(outcome.error(), *out.mutable_error());
  }
  out.set_changed(outcome->blocks);
  out.set_moved(outcome->moved);
  out.set_skipped(outcome->skipped);
  for (const Position position : outcome->skipped_at) encode(position, *out.add_skipped_at());
}

}  // namespace

Result<Editor> editor_for(const Replicator& replicator, const Player& player,
                          const std::string& acting_for) {
  Editor editor{.player = lower_case(acting_for.empty() ? player.name : acting_for),
                .trusted = player.role >= Role::backend};
  if (!editor.trusted) editor.reach = replicator.view_of(player.id).value_or(nowhere);
  if (acting_for.empty()) return editor;
  if (!editor.trusted)
    return fail(ErrorCode::not_allowed, "only a backend or an admin may act for a player");
  TRY(check_name(acting_for, "a player's name"));
  return editor;
}

std::vector<ChunkPos> needs_of(const World& world, const Editor& editor, const v1::Edit& edit) {
  const Result<Edit> order = decode_edit(edit);
  return order ? needs_of(world, editor, *order) : std::vector<ChunkPos>();
}

Result<> run_edits(Caller& c, uint64_t number, const v1::Edits& request, v1::EditResults& out) {
  const std::string& client = c.player.client;
  if (const auto earlier = c.world.receipts.find(client, number)) {
    out.ParseFromArray(earlier->data(), static_cast<int>(earlier->size()));
    out.set_repeated(true);
    return {};
  }
  TRY(host::check_may_edit(c.world.options, c.player.role));
  Editor editor = TRY(editor_for(c.replicator, c.player, request.player()));
  if (!editor.trusted) editor.allowance = c.allowances.of(editor.player);
  c.world.actor = request.player().empty() ? c.player.name : request.player();

  const size_t effects_before = c.world.effects.size();
  for (const v1::Edit& edit : request.edits())
    encode_outcome(edit, run_edit(c, editor, edit), *out.add_results());
  if (!editor.trusted) c.allowances.of(editor.player) = editor.allowance;
  if (c.world.effects.size() > effects_before && !client.empty()) {
    const Receipt answer{client, number, std::min(request.seen(), number - 1),
                         out.SerializeAsString()};
    c.world.receipts.add(answer);
    c.world.record(answer);
  }
  return {};
}

Result<> run_preview(Caller& c, const v1::PreviewQuery& query, v1::Preview& out) {
  const v1::Edit& edit = query.edit();
  const Result<Edit> order = decode_edit(edit);
  if (!order && order.error().code == ErrorCode::invalid) return std::unexpected(order.error());
  if (!order || !std::holds_alternative<Build>(*order)) {
    return invalid("only a place, a remove, a paste, an undo, a redo or a rollback has a preview");
  }
  if (const Result<> allowed = host::check_may_edit(c.world.options, c.player.role); !allowed) {
    encode(allowed.error(), *out.mutable_result()->mutable_error());
    return {};
  }
  Editor editor = TRY(editor_for(c.replicator, c.player, query.player()));
  if (!editor.trusted) editor.allowance.limit = c.allowances.of(editor.player).limit;
  const Preview seen = preview(c.world, editor, std::get<Build>(*order));
  c.effort += editor.allowance.spent + editor.allowance.searched;

  encode_outcome(edit, seen.outcome, *out.mutable_result());
  for (const Placement& placement : seen.placements) {
    for (const Selection& selection : selections_of(placement)) {
      for_each_position(selection, [&](Position position) {
        if (out.cells_size() == max_preview_cells) return;
        v1::Preview::Cell& cell = *out.add_cells();
        encode(position, *cell.mutable_position());
        encode(placement.spec.block, *cell.mutable_block());
      });
    }
    if (out.cells_size() == max_preview_cells) break;
  }
  return {};
}

}  // namespace busbar::net
