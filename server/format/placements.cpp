#include "server/format/placements.hpp"

#include "server/format/values.hpp"

namespace busbar::format {
namespace {

// A placement begins with the same two fields.
void write_selection(Writer& out, Selection selection) {
  out.message(field::selection::brick, write_position, selection.brick);
  out.fixed64(field::selection::corners, selection.blocks);
}

Result<Selection> read_selection(Reader in) {
  const Position brick = read_position(in.message(field::selection::brick));
  if (!inside_world(brick) || brick != brick_of(brick))
    return malformed("some of its blocks are out of bounds");
  return Selection{brick, in.fixed64(field::selection::corners)};
}

}  // namespace

void write_placement(Writer& out, const Placement& placement) {
  const BlockSpec& spec = placement.spec;
  write_selection(out, placement.corners);
  out.message(field::placement::block, write_block, spec.block);
  if (spec.extent != Extent()) out.message(field::placement::size, write_extent, spec.extent);
  if (spec.settings != MachineSettings())
    out.message(field::placement::settings, write_settings, spec.settings);
  out.number(field::placement::stays, spec.stays);
}

Result<Placement> read_placement(Reader in, size_t types) {
  const Selection corners = TRY(read_selection(in));
  if (corners.blocks == 0) return malformed("some of its blocks are out of bounds");
  BlockSpec spec{.block = TRY(read_block(in.message(field::placement::block), types)),
                 .stays = in.flag(field::placement::stays)};
  if (const auto size = in.optional_message(field::placement::size))
    spec.extent = TRY(read_extent(*size));
  if (const auto settings = in.optional_message(field::placement::settings))
    spec.settings = TRY(read_settings(*settings));
  return Placement{corners, spec};
}

void write_carried(Writer& out, const Carried& carried) {
  out.message(field::carried::from, write_selection, carried.corners);
  out.message(field::carried::offset, write_position, carried.offset);
}

Result<Carried> read_carried(Reader in) {
  return Carried{TRY(read_selection(in.message(field::carried::from))),
                 TRY(read_offset(in.message(field::carried::offset)))};
}

void write_contents(Writer& out, const Contents& contents) {
  out.message(field::contents::blocks, write_selection, contents.corners);
  out.number(field::contents::use, std::to_underlying(contents.use));
  out.number(field::contents::resource, contents.resource);
  out.message(field::contents::amount, write_total, contents.amount);
}

Result<Contents> read_contents(Reader in, size_t resources) {
  const uint64_t resource = in.number(field::contents::resource);
  if (resource >= resources) return malformed("some contents name no resource");
  return Contents{TRY(read_selection(in.message(field::contents::blocks))),
                  static_cast<Use>(in.number(field::contents::use)),
                  static_cast<ResourceId>(resource),
                  TRY(read_total(in.message(field::contents::amount)))};
}

Result<Position> read_offset(Reader in) {
  const Position offset = read_position(in);
  if (!inside_world(Position{offset.x / 2, offset.y / 2, offset.z / 2}))
    return malformed("a move is out of bounds");
  return offset;
}

Result<Purpose> read_purpose(Reader in, Field field) {
  const uint64_t purpose = in.number(field);
  if (purpose >= purpose_names.size()) return malformed("it has an unknown purpose");
  return static_cast<Purpose>(purpose);
}

}  // namespace busbar::format
