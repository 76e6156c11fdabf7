#include "server/net/requests/requests.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "server/codec/blueprint.hpp"
#include "server/net/requests/effort.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/edits/apply.hpp"
#include "server/simulation/edits/blueprints.hpp"
#include "server/simulation/edits/reversal.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/grid/properties.hpp"
#include "server/simulation/triggers/triggers.hpp"

namespace busbar::net {
namespace {

std::vector<ChunkPos> chunks_of(const v1::View& view) {
  std::vector<ChunkPos> chunks;
  const ChunkPos centre = decode(view.centre());
  if (!view.has_centre() || !inside_world(centre)) return chunks;
  const auto radius = static_cast<int32_t>(view.radius());
  for (int32_t x = centre.x - radius; x <= centre.x + radius; ++x) {
    for (int32_t z = centre.z - radius; z <= centre.z + radius; ++z) {
      if (inside_world(ChunkPos{x, z})) chunks.push_back({x, z});
    }
  }
  return chunks;
}

Result<Position> reach(Caller& c, const v1::Position& message) {
  const Editor editor = TRY(editor_for(c.replicator, c.player));
  TRY(load_around(c.world, editor, decode(message)));
  return decode(message);
}

// A damaged chunk is left out, and named in the reply; the rest of the view works.
Result<> set_view(Caller& c, const v1::View& view) {
  if (view.has_centre() && !inside_world(decode(view.centre()))) {
    return fail(ErrorCode::outside_world, "the view's centre is outside the world");
  }
  const std::vector<ChunkPos> chunks = chunks_of(view);
  std::vector<ChunkPos> whole = chunks;
  std::erase_if(whole, [&](ChunkPos chunk) { return is_damaged(c.world, chunk); });
  TRY(load_chunks(c.world, whole));
  for (const ChunkPos chunk : chunks) {
    if (!c.replicator.sees(c.player.id, chunk)) c.effort += effort_of_chunk(c.world, chunk);
  }
  c.replicator.set_view(c.world, c.player.id, chunks);
  return load_chunks(c.world, chunks);
}

Result<> query_block(Caller& c, const v1::BlockQuery& query, v1::Properties& out) {
  const Position position = TRY(reach(c, query.position()));
  const auto add = [&](const std::string& name, const Value& value) {
    v1::Property& property = *out.add_properties();
    property.set_name(name);
    property.set_value(to_string(value));
  };
  if (!query.property().empty()) {
    add(query.property(), TRY(get_property(c.world, position, query.property())));
    return {};
  }
  for (const auto& [name, value] : TRY(inspect(c.world, position))) add(name, value);
  return {};
}

Result<> query_history(Caller& c, const v1::HistoryQuery& query, v1::History& out) {
  if (!v1::HistoryQuery::Step_IsValid(query.step()))
    return fail(ErrorCode::unsupported, "unknown step");
  const Position position = TRY(reach(c, query.position()));
  const NetworkId id = TRY(find_network(c.world, position));
  codec::encode_history(
      c.world.networks[id].history.samples(c.world.tick, history_steps[query.step()]), out);
  return {};
}

Result<> query_why(Caller& c, const v1::WhyQuery& query, v1::Why& out) {
  const Position position = TRY(reach(c, query.position()));
  codec::encode_why(*c.world.content, TRY(why(c.world, position)), out);
  c.effort += effort_of_island(c.world, position);
  return {};
}

Result<> query_chunk(Caller& c, ChunkPos chunk) {
  if (!c.replicator.sees(c.player.id, chunk)) {
    return fail(ErrorCode::not_loaded,
                fmt::format("chunk {} is outside your view", to_string(chunk)));
  }
  c.effort += effort_of_chunk(c.world, chunk);
  return {};
}

Result<> query_changes(Caller& c, const v1::ChangesQuery& query, v1::Changes& out) {
  const Editor editor = TRY(editor_for(c.replicator, c.player));
  TRY(check_reach(editor, decode(query.position())));
  c.effort += effort_of_history(c.world);
  for (const auto& [entry, before, after] : changes_at(c.world, decode(query.position()))) {
    v1::Changes::Change& change = *out.add_changes();
    change.set_player(entry->player);
    change.set_tick(entry->tick);
    change.set_unix_seconds(entry->unix_seconds);
    change.set_cause(std::string(name_of(entry->purpose)));
    change.set_before(c.world.type(before).name);
    change.set_after(c.world.type(after).name);
  }
  return {};
}

Result<> query_blueprints(Caller& c, const v1::BlueprintQuery& query, v1::Blueprints& out) {
  const Editor editor = TRY(editor_for(c.replicator, c.player, query.player()));
  const auto wanted =
      query.name().empty() ? nullptr : TRY(find_blueprint(c.world, editor, query.name()));
  for (const std::string& owner : {editor.player, std::string()}) {
    for (const auto& [key, blueprint] : owned_by(c.world.blueprints, owner)) {
      if (wanted && blueprint != wanted) continue;
      v1::Blueprints::Blueprint& entry = *out.add_blueprints();
      entry.set_name(key.name);
      entry.set_owner(key.owner);
      encode(blueprint->size, *entry.mutable_size());
      entry.set_blocks(volume_of(blueprint->placements));
      if (wanted) entry.set_text(codec::export_blueprint(*blueprint));
      c.effort += 1 + blueprint->placements.size() / (wanted ? 1 : 64);
    }
  }
  return {};
}

Result<> query_triggers(Caller& c, const v1::TriggerQuery& query, v1::Triggers& out) {
  const Editor editor = TRY(editor_for(c.replicator, c.player, query.player()));
  for (const auto& [key, id] : owned_by(c.world.triggers.by_name, editor.player)) {
    const Trigger& trigger = c.world.triggers.all[id];
    v1::Triggers::Trigger& entry = *out.add_triggers();
    entry.set_name(key.name);
    entry.set_text(trigger.image.text);
    entry.set_fired(trigger.image.fired);
    entry.set_state(std::string(state_of(c.world, trigger)));
    entry.set_error(trigger.image.error);
    c.effort += trigger.watched.size();
  }
  return {};
}

bool is_for_one_block(const v1::Edit& edit) {
  return (edit.has_place() && !edit.place().has_area()) ||
         (edit.has_remove() && !edit.remove().has_area()) || edit.has_set() || edit.has_extract();
}

}  // namespace

std::vector<ChunkPos> needs_of(const World& world, const Replicator& replicator,
                               const Player& player, const v1::Request& request) {
  if (request.has_view()) return chunks_of(request.view());
  const Result<Editor> editor =
      editor_for(replicator, player,
                 request.has_preview() ? request.preview().player() : request.edits().player());
  std::vector<ChunkPos> needs;
  if (!editor) return needs;
  const auto need_block = [&](const v1::Position& position) {
    if (check_reach(*editor, decode(position))) needs.push_back(chunk_of(decode(position)));
  };
  if (request.has_block()) need_block(request.block().position());
  if (request.has_why()) need_block(request.why().position());
  if (request.has_history()) need_block(request.history().position());
  // To work out what a builder's areas need would be work that nothing limits.
  if (!editor->trusted &&
      (request.has_preview() || !std::ranges::all_of(request.edits().edits(), is_for_one_block))) {
    return chunks_of(*editor->reach);
  }
  if (request.has_preview()) return needs_of(world, *editor, request.preview().edit());
  for (const v1::Edit& edit : request.edits().edits()) {
    std::ranges::copy(needs_of(world, *editor, edit), std::back_inserter(needs));
  }
  return needs;
}

Result<> run_request(Caller& c, const v1::Request& request, v1::Reply& reply) {
  switch (request.request_case()) {
    case v1::Request::kView: return set_view(c, request.view());
    case v1::Request::kEdits:
      return run_edits(c, request.number(), request.edits(), *reply.mutable_edits());
    case v1::Request::kPreview: return run_preview(c, request.preview(), *reply.mutable_preview());
    case v1::Request::kBlock: return query_block(c, request.block(), *reply.mutable_block());
    case v1::Request::kWhy: return query_why(c, request.why(), *reply.mutable_why());
    case v1::Request::kHistory:
      return query_history(c, request.history(), *reply.mutable_history());
    case v1::Request::kChunk: return query_chunk(c, decode(request.chunk().position()));
    case v1::Request::kChanges:
      return query_changes(c, request.changes(), *reply.mutable_changes());
    case v1::Request::kBlueprints:
      return query_blueprints(c, request.blueprints(), *reply.mutable_blueprints());
    case v1::Request::kTriggers:
      return query_triggers(c, request.triggers(), *reply.mutable_triggers());
    default: return fail(ErrorCode::unsupported, "unknown request");
  }
}

}  // namespace busbar::net
