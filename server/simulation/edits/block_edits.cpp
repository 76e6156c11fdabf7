#include "server/simulation/edits/block_edits.hpp"

#include "common/text.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/edits/adjusting.hpp"
#include "server/simulation/edits/blueprints.hpp"
#include "server/simulation/edits/growth.hpp"
#include "server/simulation/edits/plan.hpp"
#include "server/simulation/grid/properties.hpp"
#include "server/simulation/simulation.hpp"
#include "server/simulation/state/bodies.hpp"
#include "server/simulation/state/survey.hpp"

namespace busbar {
namespace {

Outcome outcome_of(const Plan& plan, const Impact& impact) {
  Outcome outcome{.blocks = plan.moved > 0 ? plan.moved : impact.changed.size(),
                  .links = impact.links.size(),
                  .skipped = plan.skipped.size(),
                  .incomplete = plan.incomplete};
  for (const Selection& selection : plan.skipped.selections()) {
    for_each_position(selection, [&](Position position) {
      if (outcome.skipped_at.size() < max_skipped_named) outcome.skipped_at.push_back(position);
    });
  }
  return outcome;
}

}  // namespace

Result<Outcome> run(World& world, Editor& editor, const Build& build) {
  TRY(make_room_in_history(world, editor));
  Plan planned = TRY(plan(world, editor, build));
  const Impact impact = TRY(approve(world, editor, planned));
  if (editor.is_host() &&
      (std::holds_alternative<Place>(build) || std::holds_alternative<Paste>(build) ||
       std::holds_alternative<Move>(build))) {
    std::vector<ChunkPos> chunks = std::holds_alternative<Paste>(build)
                                       ? needs_of(world, editor, build)
                                       : std::vector<ChunkPos>();
    std::ranges::copy(impact.chunks, std::back_inserter(chunks));
    TRY(pin(world, distinct(std::move(chunks)), editor.limits.loaded_chunks));
  }
  Outcome outcome = outcome_of(planned, impact);
  write_patch(world, {std::move(planned.patch), planned.purpose, editor.name, !editor.is_trusted()},
              impact);
  return outcome;
}

Result<Outcome> run(World& world, Editor& editor, const SetProperty& set) {
  TRY(check_may_set(editor, set.property));
  TRY(make_room_in_history(world, editor));
  TRY(run(world, editor, LoadBlock{set.position}));
  TRY(spend(editor.allowance, volume_of(body_at(world, set.position)), set.position));
  TRY(check_whole(world, set.position));
  BlockState state = state_at(world, set.position);
  TRY(set_property(*world.content, state, set.property, set.value));
  TRY(set_state(world, editor, {set.position, std::move(state)}));
  return Outcome();
}

Result<Outcome> run(World& world, Editor& editor, const Transfer& request) {
  TRY(check_transfer(*world.content, editor, request));
  TRY(run(world, editor, LoadBlock{request.position}));
  TRY(make_room_in_history(world, editor));
  return Outcome{.moved =
                     TRY(transfer(world, request, editor.is_trusted() ? "" : editor.player()))};
}

Result<Outcome> run(World& world, Editor& editor, const Copy& copy) {
  const Box box = TRY(box_between(copy.from, copy.to));
  const Region blocks = TRY(blocks_to_lift(world, editor, box));
  Blueprint blueprint = TRY(copy_box(world, box, editor));
  TRY(keep_blueprint(world, editor, copy.name, std::move(blueprint)));
  return Outcome{.blocks = blocks.size()};
}

Result<Outcome> run(World& world, Editor& editor, const LoadBlock& load) {
  TRY(check_reach(editor, load.position));
  if (editor.is_host()) return {};
  const ChunkPos chunk = chunk_of(load.position);
  TRY(check_room_to_load(world, editor, {&chunk, 1}));
  TRY(load_chunks(world, {&chunk, 1}, editor.limits.loaded_chunks));
  TRY(load_chunks(world, chunks_of(body_at(world, load.position)), editor.limits.loaded_chunks));
  return {};
}

Preview Simulation::preview(Editor& editor, const Build& build) const {
  Result<Plan> planned = plan(*world_, editor, build);
  if (!planned) return {std::unexpected(planned.error())};
  const Result<Impact> impact = approve(*world_, editor, *planned);
  return {impact ? Result<Outcome>(outcome_of(*planned, *impact)) : std::unexpected(impact.error()),
          std::move(planned->patch.placements),
          impact ? impact->links.made : planned->patch.linked};
}

Result<> check_transfer(const Content& content, const Editor& editor, const Transfer& request) {
  if (request.direction == Transfer::Direction::insert) TRY(check_trusted(editor, "insert"));
  if (request.resource.empty()) return {};
  // A word that is no resource may also be a mistyped "simulate".
  std::vector<std::string_view> known{"simulate"};
  for (const Resource& resource : content.resources) known.push_back(resource.name);
  TRY(find_name("resource", request.resource, known));
  return {};
}

}  // namespace busbar
