#include "server/simulation/edits/apply.hpp"

#include "common/text.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/edits/blueprints.hpp"
#include "server/simulation/edits/plan.hpp"
#include "server/simulation/grid/properties.hpp"
#include "server/simulation/state/bodies.hpp"
#include "server/simulation/state/survey.hpp"

namespace busbar {
namespace {

// Copying looks at air much faster than at blocks.
constexpr uint64_t scanned_per_block = 16;

Outcome outcome_of(const Plan& plan, const Impact& impact) {
  Outcome outcome{.blocks = impact.changed.size(), .skipped = plan.skipped.size()};
  for (const Selection& selection : plan.skipped.selections()) {
    for_each_position(selection, [&](Position position) {
      if (outcome.skipped_at.size() < max_skipped_named) outcome.skipped_at.push_back(position);
    });
  }
  return outcome;
}

Result<Outcome> run(World& world, Editor& editor, const Build& build) {
  Plan planned = TRY(plan(world, editor, build));
  const Impact impact = TRY(approve(world, editor, planned));
  if (editor.is_console &&
      (std::holds_alternative<Place>(build) || std::holds_alternative<Paste>(build))) {
    std::vector<ChunkPos> chunks = std::holds_alternative<Paste>(build)
                                       ? needs_of(world, editor, build)
                                       : std::vector<ChunkPos>();
    std::ranges::copy(impact.chunks, std::back_inserter(chunks));
    TRY(pin(world, distinct(std::move(chunks))));
  }
  Outcome outcome = outcome_of(planned, impact);
  TRY(apply(world, std::move(planned.patch), impact, planned.purpose));
  return outcome;
}

Result<Outcome> run(World& world, Editor& editor, const SetProperty& set) {
  if (makes_resources(set.property)) TRY(check_trusted(editor, set.property));
  TRY(load_around(world, editor, set.position));
  TRY(spend(editor.allowance, volume_of(body_at(world, set.position)), set.position));
  TRY(set_property(world, set.position, set.property, set.value, editor.purpose));
  return Outcome();
}

Result<Outcome> run(World& world, Editor& editor, const Move& move) {
  TRY(check_move(*world.content, editor, move));
  TRY(load_around(world, editor, move.position));
  return Outcome{.moved = TRY(transfer(world, {move.position, move.direction, move.amount,
                                               move.resource, move.simulate}))};
}

Result<Outcome> run(World& world, Editor& editor, const Copy& copy) {
  const Box box = TRY(box_between(copy.from, copy.to));
  TRY(check_reach(editor, box));
  const uint64_t scanned = volume_of(box) / scanned_per_block;
  TRY(spend(editor.allowance, scanned, copy.to));
  const Region blocks = occupants(world, selections_of(box));
  TRY(spend_more(editor.allowance, scanned, std::max(scanned, blocks.size())));
  TRY(check_in_memory(world, chunks_of(hull(box, blocks.bounds().value_or(box)))));
  Blueprint blueprint = TRY(copy_box(world, box, editor.trusted));
  TRY(keep_blueprint(world, editor, copy.name, std::move(blueprint)));
  return Outcome{.blocks = blocks.size()};
}

}  // namespace

std::vector<ChunkPos> needs_of(const World& world, const Editor& editor, const Edit& edit) {
  if (const auto* build = std::get_if<Build>(&edit)) return needs_of(world, editor, *build);
  if (const auto* copy = std::get_if<Copy>(&edit)) {
    const Result<Box> box = box_between(copy->from, copy->to);
    return box && check_reach(editor, *box) ? chunks_of(*box) : std::vector<ChunkPos>();
  }
  const auto* set = std::get_if<SetProperty>(&edit);
  const Position position = set != nullptr ? set->position : std::get<Move>(edit).position;
  if (editor.is_console || !check_reach(editor, position)) return {};
  return {chunk_of(position)};
}

Result<Outcome> apply_edit(World& world, Editor& editor, const Edit& edit) {
  if (editor.trusted) editor.allowance = {};
  return std::visit([&](const auto& each) { return run(world, editor, each); }, edit);
}

Preview preview(const World& world, Editor& editor, const Build& build) {
  Result<Plan> planned = plan(world, editor, build);
  if (!planned) return {std::unexpected(planned.error())};
  const Result<Impact> impact = approve(world, editor, *planned);
  return {impact ? Result<Outcome>(outcome_of(*planned, *impact)) : std::unexpected(impact.error()),
          std::move(planned->patch.placements)};
}

Result<> check_move(const Content& content, const Editor& editor, const Move& move) {
  if (move.direction == Transfer::Direction::insert) TRY(check_trusted(editor, "insert"));
  if (move.resource.empty()) return {};
  // A word that is no resource may also be a mistyped "simulate".
  std::vector<std::string_view> known{"simulate"};
  for (const Resource& resource : content.resources) known.push_back(resource.name);
  TRY(find_name("resource", move.resource, known));
  return {};
}

Result<> load_around(World& world, const Editor& editor, Position position) {
  TRY(check_reach(editor, position));
  if (editor.is_console) return {};
  const ChunkPos chunk = chunk_of(position);
  TRY(load_chunks(world, {&chunk, 1}));
  return load_chunks(world, chunks_of(body_at(world, position)));
}

}  // namespace busbar
