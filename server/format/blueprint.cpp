#include "server/format/blueprint.hpp"

#include "common/text.hpp"
#include "server/format/placements.hpp"
#include "server/format/trigger.hpp"
#include "server/format/values.hpp"

namespace busbar::format {
namespace {

bool encloses_its_blocks(const Blueprint& blueprint) {
  const Box box{{}, blueprint.size - Position{1, 1, 1}};
  bool inside = true;
  for_each_piece(blueprint.placements, [&](Box piece, const BlockSpec& /*spec*/) {
    inside = inside && encloses(box, piece);
  });
  for (const auto& [a, b] : blueprint.links)
    inside = inside && encloses(box, {a, a}) && encloses(box, {b, b});
  return inside;
}

}  // namespace

void write_blueprint(Writer& out, const Blueprint& blueprint) {
  out.message(field::blueprint::size, write_position, blueprint.size);
  out.texts(field::blueprint::types, blueprint.types);
  out.messages(field::blueprint::placements, write_placement, blueprint.placements);
  out.messages(field::blueprint::links, write_link, blueprint.links);
}

Result<Blueprint> read_blueprint(Reader in) {
  Blueprint blueprint{read_position(in.message(field::blueprint::size)),
                      in.texts(field::blueprint::types)};
  if (!fits_blueprint(blueprint.size)) return malformed("its size is out of bounds");
  for (const std::string& name : blueprint.types) {
    if (!check_content_name(name, "a type") || same_word(name, "air"))
      return malformed("it names an impossible type");
  }
  blueprint.placements =
      TRY(in.list(field::blueprint::placements, read_placement, blueprint.types.size()));
  blueprint.links = TRY(in.list(field::blueprint::links, read_link));
  const uint64_t blocks = volume_of(blueprint.placements);
  if (blocks > max_blueprint_blocks || blueprint.types.size() > blueprint.placements.size() ||
      2 * blueprint.links.size() > max_links * blocks) {
    return malformed("it holds too much");
  }
  if (!encloses_its_blocks(blueprint)) return malformed("some of its blocks lie outside it");
  return blueprint;
}

void write_kept_blueprint(Writer& out, const BlueprintKept& kept) {
  out.message(field::kept_blueprint::key, write_owned_name, kept.key);
  if (kept.blueprint)
    out.message(field::kept_blueprint::blueprint, write_blueprint, *kept.blueprint);
}

Result<BlueprintKept> read_kept_blueprint(Reader in) {
  BlueprintKept kept{read_owned_name(in.message(field::kept_blueprint::key))};
  if (const auto blueprint = in.optional_message(field::kept_blueprint::blueprint))
    kept.blueprint = std::make_shared<const Blueprint>(TRY(read_blueprint(*blueprint)));
  return kept;
}

}  // namespace busbar::format
