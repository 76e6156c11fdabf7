// The requests that edit, and those that preview an edit.

#include <fmt/core.h>

#include "common/text.hpp"
#include "server/codec/blueprint.hpp"
#include "server/codec/view.hpp"
#include "server/net/requests/requests.hpp"

namespace busbar::net {
namespace {

constexpr int max_preview_cells = 4096;
constexpr int max_pinned_at_once = 4096;

// An import may unpack to a tick's worth of blocks, so it takes that part of an allowance.
constexpr uint64_t imports_a_tick = 4;

Result<Edit> decode_place(Position from, const v1::Area* area, Place place) {
  if (area != nullptr && !v1::Area::Shape_IsValid(area->shape()))
    return fail(ErrorCode::unsupported, "unknown shape");
  if (area != nullptr && !area->has_to()) return invalid("an area needs its other end, `to`");
  place.from = from;
  place.to = area != nullptr ? decode(area->to()) : from;
  if (area != nullptr) place.shape = static_cast<Shape>(area->shape());
  return place;
}

bool needs_position(const v1::Edit& edit) {
  return edit.has_place() || edit.has_remove() || edit.has_set() || edit.has_insert() ||
         edit.has_extract() || edit.has_copy() || edit.has_paste() || edit.has_move() ||
         edit.has_link() || edit.has_unlink() || edit.rollback().has_radius();
}

Result<Edit> decode_link(Position from, const v1::Edit::Link& link, bool linked) {
  if (!link.has_to()) return invalid("a link needs its other end, `to`");
  return SetLink{from, decode(link.to()), linked};
}

Result<Edit> decode_move(Position from, const v1::Edit::Move& move) {
  if (!move.has_to() || !move.has_destination())
    return invalid("a move needs its other corner, `to`, and a `destination`");
  return Move{from, decode(move.to()), decode(move.destination())};
}

Result<Edit> decode_pin(const v1::Edit::Pin& pin, ChangeChunks::Action action) {
  if (pin.chunks_size() > max_pinned_at_once) {
    return fail(ErrorCode::too_large,
                fmt::format("one edit pins or unpins at most {} chunks", max_pinned_at_once));
  }
  std::vector<ChunkPos> chunks;
  for (const v1::ChunkPosition& each : pin.chunks()) {
    const ChunkPos chunk = chunks.emplace_back(decode(each));
    if (!inside_world(chunk)) {
      return fail(ErrorCode::outside_world,
                  fmt::format("chunk {} is outside the world", to_string(chunk)));
    }
  }
  return ChangeChunks{action, distinct(std::move(chunks))};
}

Result<Edit> decode_edit(const Player& player, const v1::Edit& edit) {
  if (needs_position(edit)) TRY(position_in(edit));
  if (edit.has_copy() && !edit.copy().has_to())
    return invalid("a copy needs its other corner, `to`");
  using enum Transfer::Direction;
  const Position position = decode(edit.position());
  const auto decode_transfer = [&](auto direction, const v1::Edit::Transfer& transfer) {
    return Transfer{position, direction, transfer.amount(), transfer.resource(),
                    transfer.simulate()};
  };
  switch (edit.edit_case()) {
    case v1::Edit::kPlace: {
      Place place{.type = edit.place().type(),
                  .replace = edit.place().replace(),
                  .rebuild = edit.place().rebuild()};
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
    case v1::Edit::kLink: return decode_link(position, edit.link(), true);
    case v1::Edit::kUnlink: return decode_link(position, edit.unlink(), false);
    case v1::Edit::kMove: return decode_move(position, edit.move());
    case v1::Edit::kDrive: return TRY(codec::decode_drive(edit.drive()));
    case v1::Edit::kPin: return decode_pin(edit.pin(), ChangeChunks::Action::pin);
    case v1::Edit::kUnpin: return decode_pin(edit.unpin(), ChangeChunks::Action::unpin);
    case v1::Edit::kUndo: return Revert{Purpose::undo};
    case v1::Edit::kRedo: return Revert{Purpose::redo};
    case v1::Edit::kSet: return SetProperty{position, edit.set().name(), edit.set().value()};
    case v1::Edit::kInsert: return decode_transfer(insert, edit.insert());
    case v1::Edit::kExtract: return decode_transfer(extract, edit.extract());
    case v1::Edit::kCopy: return Copy{position, decode(edit.copy().to()), edit.copy().name()};
    case v1::Edit::kScale: return Scale{edit.scale().type(), edit.scale().factor()};
    case v1::Edit::kRemoveBlueprint: return RemoveBlueprint{edit.remove_blueprint().name()};
    case v1::Edit::kAddTrigger:
      return AddTrigger{edit.add_trigger().name(), edit.add_trigger().text(),
                        lower_case(player.name), player.guest};
    case v1::Edit::kRemoveTrigger: return RemoveTrigger{edit.remove_trigger().name()};
    default: return fail(ErrorCode::unsupported, "unknown edit");
  }
}

// Unpacking takes time, so it is paid for first, and not done to find out what an edit needs.
Result<Edit> decode_import(Editor& editor, const v1::Edit::ImportBlueprint& import) {
  TRY(charge(editor, editor.allowance.limit / imports_a_tick));
  const uint64_t max_blocks = std::min(editor.allowance.limit, max_blueprint_blocks);
  Blueprint blueprint = TRY(codec::import_blueprint(import.text(), max_blocks));
  return ImportBlueprint{import.name(), std::move(blueprint)};
}

Result<Outcome> run_edit(const Caller& c, Editor& editor, const v1::Edit& edit) {
  return c.world.apply(
      editor, TRY(edit.has_import_blueprint() ? decode_import(editor, edit.import_blueprint())
                                              : decode_edit(c.player, edit)));
}

bool is_for_single_blocks(const v1::Edit& edit) {
  return (edit.has_place() && !edit.place().has_area()) ||
         (edit.has_remove() && !edit.remove().has_area()) || edit.has_set() || edit.has_extract() ||
         edit.has_link() || edit.has_unlink();
}

size_t count_reverts(const v1::Edits& edits) {
  return std::ranges::count_if(
      edits.edits(), [](const v1::Edit& edit) { return edit.has_undo() || edit.has_redo(); });
}

void add_chunks(const Caller& c, const Editor& editor, const v1::Edit& edit,
                std::vector<ChunkPos>& chunks) {
  if (const Result<Edit> decoded = decode_edit(c.player, edit))
    std::ranges::copy(c.world.chunks_for(editor, *decoded), std::back_inserter(chunks));
}

// The size that a blueprint will have at most, given the import or the copy that makes it.
std::optional<Position> size_made_by(const v1::Edit& edit) {
  if (edit.has_import_blueprint()) {
    const auto blueprint =
        codec::import_blueprint(edit.import_blueprint().text(), max_blueprint_blocks);
    if (blueprint) return blueprint->size;
  } else {
    // The box grows to hold the large machines that it touches.
    const Result<Box> box = box_between(decode(edit.position()), decode(edit.copy().to()));
    if (box) return size_of(*box) + Position{2 * max_extent, 0, 2 * max_extent};
  }
  return std::nullopt;
}

// Some edits depend on earlier ones of their request, which have not run when its chunks are read.
void add_dependent_chunks(const Caller& c, const Editor& editor, const v1::Edits& edits,
                          std::vector<ChunkPos>& chunks) {
  absl::flat_hash_map<std::string, const v1::Edit*> makers;
  absl::flat_hash_map<const v1::Edit*, std::optional<Position>> sizes;
  for (const v1::Edit& edit : edits.edits()) {
    if (edit.has_copy()) makers[lower_case(edit.copy().name())] = &edit;
    if (edit.has_import_blueprint()) makers[lower_case(edit.import_blueprint().name())] = &edit;
    const auto maker =
        edit.has_paste() ? makers.find(lower_case(edit.paste().name())) : makers.end();
    const Position at = decode(edit.position());
    if (maker == makers.end() || !inside_world(at)) continue;
    const auto [known, is_new] = sizes.try_emplace(maker->second);
    if (is_new) known->second = size_made_by(*maker->second);
    std::optional<Position> size = known->second;
    if (!size) continue;
    if (edit.paste().quarter_turns() % 2 == 1) std::swap(size->x, size->z);
    std::ranges::copy(chunks_of(Box{at, at + *size}), std::back_inserter(chunks));
  }
  if (const size_t reverts = count_reverts(edits); reverts > 1)
    std::ranges::copy(c.world.chunks_for_reverts(editor, reverts), std::back_inserter(chunks));
}

// An undo may bring back links that lead out of the view.
std::vector<ChunkPos> chunks_of_view(const Caller& c, const Editor& builder, size_t reverts) {
  std::vector<ChunkPos> chunks = c.world.chunks_for_reverts(builder, reverts);
  std::ranges::copy(chunks_of(*builder.reach), std::back_inserter(chunks));
  return chunks;
}

void encode_outcome(const v1::Edit& edit, Result<Outcome> outcome, v1::EditResult& out) {
  if (!outcome) {
    if (edit.has_position() && !outcome.error().position)
      outcome.error().position = decode(edit.position());
    return encode(outcome.error(), *out.mutable_error());
  }
  out.set_changed(outcome->blocks);
  out.set_links(outcome->links);
  out.set_moved(outcome->moved);
  out.set_skipped(outcome->skipped);
  out.set_incomplete(outcome->incomplete);
  for (const Position position : outcome->skipped_at) encode(position, *out.add_skipped_at());
}

}  // namespace

// To work out what a builder's areas need would be work that nothing limits, so they need its view.
std::vector<ChunkPos> chunks_for_edits(const Caller& c, const v1::Request& request) {
  const Result<Editor> editor = c.editor(request.edits().player());
  if (!editor) return {};
  if (editor->reach && !std::ranges::all_of(request.edits().edits(), is_for_single_blocks))
    return chunks_of_view(c, *editor, count_reverts(request.edits()));
  std::vector<ChunkPos> chunks;
  for (const v1::Edit& edit : request.edits().edits()) add_chunks(c, *editor, edit, chunks);
  add_dependent_chunks(c, *editor, request.edits(), chunks);
  return chunks;
}

std::vector<ChunkPos> chunks_for_preview(const Caller& c, const v1::Request& request) {
  const Result<Editor> editor = c.editor(request.preview().player());
  const v1::Edit& edit = request.preview().edit();
  if (editor && editor->reach)
    return chunks_of_view(c, *editor, edit.has_undo() || edit.has_redo() ? 1 : 0);
  std::vector<ChunkPos> chunks;
  if (editor) add_chunks(c, *editor, edit, chunks);
  return chunks;
}

Result<> run_edits(Caller& c, const v1::Request& request, v1::Reply& reply) {
  TRY(host::check_may_edit(c.world.options(), c.player.role));
  Editor editor = TRY(c.editor(request.edits().player()));
  v1::EditResults& out = *reply.mutable_edits();

  for (const v1::Edit& edit : request.edits().edits()) {
    const auto run = [&] { return run_edit(c, editor, edit); };
    encode_outcome(edit, c.hosted.allowances().within(editor, run), *out.add_results());
  }

  return {};
}

Result<> run_preview(Caller& c, const v1::Request& request, v1::Reply& reply) {
  v1::Preview& out = *reply.mutable_preview();
  const v1::Edit& edit = request.preview().edit();
  const Result<Edit> decoded = decode_edit(c.player, edit);
  if (!decoded && decoded.error().code == ErrorCode::invalid)
    return std::unexpected(decoded.error());
  if (!decoded || !std::holds_alternative<Build>(*decoded)) {
    return invalid(
        "only a place, a remove, a paste, a move, a link, an unlink, an undo, a redo or a rollback "
        "has a preview");
  }
  if (const Result<> allowed = host::check_may_edit(c.world.options(), c.player.role); !allowed) {
    encode(allowed.error(), *out.mutable_result()->mutable_error());
    return {};
  }
  Editor editor = TRY(c.editor(request.preview().player()));
  if (!editor.is_trusted()) editor.allowance.limit = c.hosted.settings().blocks_per_tick;
  Preview seen = c.world.preview(editor, std::get<Build>(*decoded));
  c.effort += editor.allowance.spent + editor.allowance.searched;

  encode_outcome(edit, seen.outcome, *out.mutable_result());
  for (const Placement& placement : seen.placements) {
    for (const Selection& selection : selections_of(placement)) {
      for_each_position(selection, [&](Position position) {
        if (out.cells_size() == max_preview_cells) return;
        v1::Preview::Cell& cell = *out.add_cells();
        encode(position, *cell.mutable_position());
        codec::encode_block(c.world.content(), placement.spec.block, *cell.mutable_block());
      });
    }
    if (out.cells_size() == max_preview_cells) break;
  }
  seen.links.resize(std::min<size_t>(seen.links.size(), max_preview_cells));
  for (const auto& [a, b] : seen.links) {
    v1::LongLink& link = *out.add_links();
    encode(a, *link.mutable_a());
    encode(b, *link.mutable_b());
  }
  return {};
}

}  // namespace busbar::net
