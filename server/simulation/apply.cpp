// The one path of every change. Each kind of edit has a `run`, which checks it against its editor
// and calls the function that makes and records its effect. A replay calls the same function.

#include <variant>

#include "common/overloads.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/edits/adjusting.hpp"
#include "server/simulation/edits/block_edits.hpp"
#include "server/simulation/edits/blueprints.hpp"
#include "server/simulation/edits/driving.hpp"
#include "server/simulation/edits/growth.hpp"
#include "server/simulation/edits/plan.hpp"
#include "server/simulation/simulation.hpp"
#include "server/simulation/triggers/commands.hpp"
#include "server/simulation/triggers/triggers.hpp"

namespace busbar {
namespace {

template <typename Kind, typename... Listed>
constexpr bool is_one_of = (std::is_same_v<Kind, Listed> || ...);

// Any other kind is for the host alone. Those listed check the finer rights themselves.
template <typename Kind>
constexpr bool is_for_players =
    is_one_of<Kind, Build, SetProperty, Transfer, Copy, Scale, ImportBlueprint, RemoveBlueprint,
              AddTrigger, RemoveTrigger, LoadBlock, Drive, ChangeChunks>;

Result<> check_is_host(const Editor& editor) {
  if (editor.is_host()) return {};
  return fail(ErrorCode::not_allowed, "only the server itself may do that");
}

Result<> run(World& world, Editor& editor, const Scale& scale) {
  TRY(check_trusted(editor, "scale"));
  return set_scale(world, TRY(find_type(*world.content, scale.type)), scale.factor);
}

Result<Outcome> run(World& world, Editor& editor, const Drive& inputs) {
  TRY(check_trusted(editor, "drive"));
  return drive(world, inputs);
}

Result<Outcome> run(World& world, Editor& editor, const ImportBlueprint& import) {
  TRY(check_types(*world.content, import.blueprint));
  TRY(keep_blueprint(world, editor, import.name, import.blueprint));
  return Outcome{.blocks = volume_of(import.blueprint.placements)};
}

Result<> run(World& world, Editor& editor, const RemoveBlueprint& remove) {
  return remove_blueprint(world, editor, remove.name);
}

Result<> run(World& world, Editor& editor, const RemoveTrigger& remove) {
  return remove_trigger(world, name_for(editor, remove.name));
}

Result<> run(World& world, Editor& editor, const ChangeChunks& change) {
  using Action = ChangeChunks::Action;
  if (change.action != Action::pin && change.action != Action::unpin) TRY(check_is_host(editor));
  TRY(check_trusted(editor, change.action == Action::unpin ? "unpin" : "pin"));
  const size_t max_loaded = editor.limits.loaded_chunks;
  if (change.action == Action::load || change.action == Action::pin)
    TRY(check_room_to_load(world, editor, change.chunks));
  switch (change.action) {
    case Action::load: return load_chunks(world, change.chunks, max_loaded);
    case Action::pin: return pin(world, change.chunks, max_loaded);
    case Action::unpin: unpin(world, change.chunks); break;
    case Action::unpin_all: unpin(world, {world.pins.begin(), world.pins.end()}); break;
    case Action::reset:
      for (const ChunkPos chunk : change.chunks) TRY(reset_chunk(world, chunk, max_loaded));
  }
  return {};
}

Result<> run(World& world, Editor& editor, const SetOption& set) {
  WorldOptions options = world.options;
  options.*set.option = set.value;
  return set_options(world, options, editor.limits.loaded_chunks);
}

Result<> repeat(World& world, const ChunksChanged& changed) {
  using enum ChunksChanged::How;
  if (changed.how == unloaded) unload_chunks(world, changed.chunks);
  Result<> result;
  for (const ChunkPos chunk : changed.chunks) {
    if (changed.how == pinned) world.pins.insert(chunk);
    if (changed.how == unpinned) world.pins.erase(chunk);
    if (changed.how == reset) discard_chunk(world, chunk);
    if (changed.how != loaded) continue;
    if (Result<> one = load_chunks(world, {&chunk, 1}); !one) result = std::move(one);
  }
  return result;
}

Result<> repeat(World& world, const Transferred& moved) {
  using enum Transfer::Direction;
  TRY(transfer(world,
               {moved.position, moved.amount > 0 ? insert : extract,
                moved.amount > 0 ? moved.amount : -Wide{moved.amount},
                world.content->resources[moved.resource].name},
               moved.builder));
  return {};
}

Result<> run(World& world, Editor& editor, const Effect& effect) {
  return std::visit(
      Overloads{
          [&](const Patched& patched) { return write_patch(world, patched); },
          [&](const StateSet& change) { return set_state(world, editor, change); },
          [&](const Transferred& moved) { return repeat(world, moved); },
          [&](const Scaled& scaled) { return set_scale(world, scaled.type, scaled.factor); },
          [&](const ChunksChanged& changed) { return repeat(world, changed); },
          [&](const WorldOptions& options) {
            world.options = options;
            return Result<>();
          },
          [&](const BlueprintKept& kept) {
            file_blueprint(world, kept);
            return Result<>();
          },
          [&](const Drive& inputs) -> Result<> {
            TRY(drive(world, inputs));
            return {};
          },
          [&](const TriggerImage& trigger) { return add_trigger(world, trigger); },
          [&](const TriggerRemoved& removed) { return remove_trigger(world, removed.key); },
          [&](const CommandRan& ran) {
            finish_command(world, ran);
            return Result<>();
          },
          [&](const TriggersPaused& change) {
            pause_triggers(world, change);
            return Result<>();
          },
      },
      effect);
}

Result<Outcome> as_outcome(Result<Outcome> outcome) { return outcome; }

Result<Outcome> as_outcome(const Result<>& result) {
  return result ? Result<Outcome>() : std::unexpected(result.error());
}

}  // namespace

Result<Outcome> Simulation::apply(Editor& editor, const Edit& edit) {
  if (editor.is_trusted()) editor.allowance = {};
  return std::visit(
      [&]<typename Kind>(const Kind& each) -> Result<Outcome> {
        if (!is_for_players<Kind>) TRY(check_is_host(editor));
        return as_outcome(run(*world_, editor, each));
      },
      edit);
}

std::vector<ChunkPos> Simulation::chunks_for(const Editor& editor, const Edit& edit) const {
  using Chunks = std::vector<ChunkPos>;
  const auto of_block = [&](Position position) {
    return !editor.is_host() && check_reach(editor, position) ? Chunks{chunk_of(position)}
                                                              : Chunks();
  };
  return std::visit(
      Overloads{
          [&](const Build& build) { return needs_of(*world_, editor, build); },
          [&](const SetProperty& set) { return of_block(set.position); },
          [&](const Transfer& transfer) { return of_block(transfer.position); },
          [&](const LoadBlock& load) { return of_block(load.position); },
          [&](const Copy& copy) {
            const Result<Box> box = box_between(copy.from, copy.to);
            return box && check_reach(editor, *box) ? chunks_of(*box) : Chunks();
          },
          [](const ChangeChunks& change) {
            return change.action != ChangeChunks::Action::unpin ? change.chunks : Chunks();
          },
          [&](const SetOption& set) {
            return set.option == &WorldOptions::keep_loaded && set.value ? unloaded_chunks()
                                                                         : Chunks();
          },
          [](const auto& /*other*/) { return Chunks(); },
      },
      edit);
}

std::vector<ChunkPos> Simulation::chunks_for_reverts(const Editor& editor, size_t count) const {
  std::vector<ChunkPos> chunks;
  for (const Purpose purpose : {Purpose::undo, Purpose::redo}) {
    for (size_t after = 0; after < count; ++after) {
      const HistoryEntry* entry = world_->history.next_to_revert(editor.player(), purpose, after);
      if (entry == nullptr) break;
      if (!editor.reach) std::ranges::copy(area_of(*entry).chunks(), std::back_inserter(chunks));
      if (check_reach(editor, entry->bounds))
        std::ranges::copy(chunks_of_links(*entry), std::back_inserter(chunks));
    }
  }
  return distinct(std::move(chunks));
}

void Simulation::begin_batch(int64_t unix_seconds) { world_->batch.unix_seconds = unix_seconds; }

Batch Simulation::take_batch() {
  Batch& open = world_->batch;
  return {++world_->last_batch, tick(), std::exchange(open.effects, {}), open.unix_seconds};
}

std::vector<Error> Simulation::replay(const Batch& batch) {
  while (tick() < batch.tick) advance(batch.tick);
  begin_batch(batch.unix_seconds);
  Editor host{.trust = Trust::host};
  std::vector<Error> errors;
  for (const Effect& effect : batch.effects) {
    if (const Result<Outcome> outcome = apply(host, effect); !outcome)
      errors.push_back(outcome.error());
  }
  // The journal has these effects already, and those of every unloading.
  world_->last_batch = batch.number;
  world_->batch.effects.clear();
  world_->released.clear();
  clear_changes();
  return errors;
}

}  // namespace busbar
