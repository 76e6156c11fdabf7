#include "server/net/requests/requests.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/codec/blueprint.hpp"
#include "server/net/requests/effort.hpp"
#include "server/net/requests/subscribers.hpp"

namespace busbar::net {
namespace {

// Nothing stops a step, so it is at most an hour of the world's time.
constexpr uint64_t max_ticks_a_step = uint64_t{3600} * ticks_per_second;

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

std::vector<ChunkPos> chunks_for_view(const Caller& /*any*/, const v1::Request& request) {
  return chunks_of(request.view());
}

template <auto query>
std::vector<ChunkPos> chunk_of_block(const Caller& c, const v1::Request& request) {
  return c.world.chunks_for(*c.editor(), LoadBlock{decode((request.*query)().position())});
}

Result<Position> reach(Caller& c, const auto& query) {
  const Position position = TRY(position_in(query));
  Editor editor = TRY(c.editor());
  TRY(c.world.apply(editor, LoadBlock{position}));
  return position;
}

// A damaged chunk is left out, and named in the reply; the rest of the view works.
Result<> set_view(Caller& c, const v1::Request& request, v1::Reply& /*reply*/) {
  const v1::View& view = request.view();
  if (view.has_centre() && !inside_world(decode(view.centre()))) {
    return fail(ErrorCode::outside_world, "the view's centre is outside the world");
  }
  const std::vector<ChunkPos> chunks = chunks_of(view);
  std::vector<ChunkPos> whole = chunks;
  std::erase_if(whole, [&](ChunkPos chunk) { return c.world.chunk(chunk).damaged; });
  Editor server = host_editor(c.hosted.settings());
  TRY(c.world.apply(server, ChangeChunks{.chunks = std::move(whole)}));
  for (const ChunkPos chunk : chunks) {
    if (!c.replicator.sees(c.player.id, chunk)) c.effort += effort_of_chunk(c.world, chunk);
  }
  if (!c.player.full_height) c.replicator.keep_to_legacy_height(c.player.id);
  c.replicator.set_view(c.hosted.views(), c.player.id, chunks);
  TRY(c.world.apply(server, ChangeChunks{.chunks = chunks}));
  return {};
}

Result<> query_block(Caller& c, const v1::Request& request, v1::Reply& reply) {
  const v1::BlockQuery& query = request.block();
  v1::Properties& out = *reply.mutable_block();
  const Position position = TRY(reach(c, query));
  const auto add = [&](const std::string& name, const Value& value) {
    v1::Property& property = *out.add_properties();
    property.set_name(name);
    property.set_value(to_string(value));
  };
  if (!query.property().empty()) {
    add(query.property(), TRY(c.world.property(position, query.property())));
    return {};
  }
  for (const auto& [name, value] : TRY(c.world.properties(position))) add(name, value);
  return {};
}

Result<> query_history(Caller& c, const v1::Request& request, v1::Reply& reply) {
  const v1::HistoryQuery& query = request.history();
  if (!v1::HistoryQuery::Step_IsValid(query.step()))
    return fail(ErrorCode::unsupported, "unknown step");
  const Position position = TRY(reach(c, query));
  const NetworkId id = TRY(c.world.network_at(position));
  codec::encode_history(c.world.network(id), c.world.samples(id, history_steps[query.step()]),
                        *reply.mutable_history());
  return {};
}

Result<> query_why(Caller& c, const v1::Request& request, v1::Reply& reply) {
  const Position position = TRY(reach(c, request.why()));
  const Explanation explanation = TRY(c.world.why(position));
  codec::encode_why(c.world.content(), explanation, *reply.mutable_why());
  c.effort += explanation.island_size;
  return {};
}

Result<> query_bottlenecks(Caller& c, const v1::Request& request, v1::Reply& reply) {
  constexpr uint32_t default_count = 10;
  constexpr uint32_t max_count = 256;
  constexpr size_t steps_an_effort = 16;
  const uint32_t count = request.bottlenecks().count();
  if (count > max_count)
    return fail(ErrorCode::too_large, fmt::format("the count is at most {}", max_count));
  v1::Bottlenecks& out = *reply.mutable_bottlenecks();
  const std::optional<Box> view = c.replicator.view_of(c.player.id);
  if (!view) return {};
  const Hindrances found = c.world.bottlenecks(view, count > 0 ? count : default_count);
  codec::encode_bottlenecks(c.world.content(), found.worst, out);
  c.effort += found.worst.size() + found.steps / steps_an_effort;
  return {};
}

Result<> query_chunk(Caller& c, const v1::Request& request, v1::Reply& /*reply*/) {
  if (!request.chunk().has_position()) return invalid("it needs a position");
  const ChunkPos chunk = decode(request.chunk().position());
  if (!c.replicator.sees(c.player.id, chunk)) {
    return fail(ErrorCode::not_loaded,
                fmt::format("chunk {} is outside your view", to_string(chunk)));
  }
  c.effort += effort_of_chunk(c.world, chunk);
  c.snapshot = chunk;
  return {};
}

Result<> query_changes(Caller& c, const v1::Request& request, v1::Reply& reply) {
  const v1::ChangesQuery& query = request.changes();
  v1::Changes& out = *reply.mutable_changes();
  const Editor editor = TRY(c.editor());
  TRY(check_reach(editor, TRY(position_in(query))));
  c.effort += effort_of_history(c.world);
  for (const auto& [entry, before, after, linked, unlinked, settings] :
       c.world.changes_at(decode(query.position()))) {
    v1::Changes::Change& change = *out.add_changes();
    change.set_player(entry->player);
    change.set_tick(entry->tick);
    change.set_unix_seconds(entry->unix_seconds);
    change.set_cause(std::string(name_of(entry->purpose)));
    change.set_before(c.world.content().types[before].name);
    change.set_after(c.world.content().types[after].name);
    for (const Position far_end : linked) encode(far_end, *change.add_linked());
    for (const Position far_end : unlinked) encode(far_end, *change.add_unlinked());
    for (const SettingChange& setting : settings) {
      v1::Changes::Setting& message = *change.add_settings();
      message.set_name(std::string(setting.name));
      message.set_before(setting.before);
      message.set_after(setting.after);
    }
  }
  return {};
}

Result<> query_blueprints(Caller& c, const v1::Request& request, v1::Reply& reply) {
  const v1::BlueprintQuery& query = request.blueprints();
  v1::Blueprints& out = *reply.mutable_blueprints();
  const Editor editor = TRY(c.editor(query.player()));
  const auto wanted = query.name().empty() ? nullptr : TRY(c.world.blueprint(editor, query.name()));
  for (const std::string& owner : {editor.player(), std::string()}) {
    for (const auto& [key, blueprint] : owned_by(c.world.blueprints(), owner)) {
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

Result<> query_triggers(Caller& c, const v1::Request& request, v1::Reply& reply) {
  v1::Triggers& out = *reply.mutable_triggers();
  const Editor editor = TRY(c.editor(request.triggers().player()));
  for (const TriggerStatus& trigger : c.world.triggers(editor.player())) {
    v1::Triggers::Trigger& entry = *out.add_triggers();
    entry.set_name(trigger.image.key.name);
    entry.set_text(trigger.image.text);
    entry.set_fired(trigger.image.fired);
    entry.set_state(std::string(trigger.state()));
    entry.set_error(trigger.image.error);
    c.effort += trigger.watches;
  }
  return {};
}

Result<> subscribe(Caller& c, const v1::Request& request, v1::Reply& /*reply*/) {
  return c.subscribers.subscribe(c, request.subscribe());
}

// The world's service holds it back until the clock has got there.
Result<> finish_step(Caller& c, const v1::Request& request, v1::Reply& /*reply*/) {
  return check_step(c.hosted, request.step());
}

using host::Role;

constexpr size_t light = 1;
constexpr size_t heavy = 16;
constexpr bool by_size = false;
constexpr bool by_effort = true;

// clang-format off
constexpr auto kinds = std::to_array<RequestKind>({
  {v1::Request::kPing, "ping", "Does nothing, and is answered at once.",
   Role::spectator},
  {v1::Request::kJoin, "join", "Leaves the present world and enters the one that it names.",
   Role::spectator},
  {v1::Request::kWorlds, "worlds", "Lists the worlds and a cluster's nodes, and is answered at once.",
   Role::spectator},
  {v1::Request::kView, "view",
   "Replaces the client's view, and sends the chunks that are new to it.",
   Role::spectator, heavy, by_effort, chunks_for_view, set_view},
  {v1::Request::kEdits, "edits", "Changes the world by a list of edits.",
   Role::builder, light, by_size, chunks_for_edits, run_edits},
  {v1::Request::kSay, "say", "Sends a chat message to everyone on the server.",
   Role::spectator},
  {v1::Request::kBlock, "block", "Reads one property of a block, or all of them.",
   Role::spectator, light, by_size, chunk_of_block<&v1::Request::block>, query_block},
  {v1::Request::kChunk, "chunk", "Sends a fresh copy of a chunk that is in view.",
   Role::spectator, heavy, by_effort, nullptr, query_chunk},
  {v1::Request::kWhy, "why", "Tells why a machine is not running at its full pace.",
   Role::spectator, heavy, by_effort, chunk_of_block<&v1::Request::why>, query_why},
  {v1::Request::kHistory, "history",
   "Gives a network's recent supply, demand, flow, pool and storage.",
   Role::spectator, light, by_size, chunk_of_block<&v1::Request::history>, query_history},
  {v1::Request::kBottlenecks, "bottlenecks",
   "Lists the full contacts and shortages in view that cost the most.",
   Role::spectator, light, by_effort, nullptr, query_bottlenecks},
  {v1::Request::kPreview, "preview", "Tells what an edit would do, without doing it.",
   Role::spectator, light, by_effort, chunks_for_preview, run_preview},
  {v1::Request::kChanges, "changes", "Tells who changed a block, and when.",
   Role::spectator, light, by_effort, nullptr, query_changes},
  {v1::Request::kBlueprints, "blueprints",
   "Lists the player's and the console's blueprints, or exports one.",
   Role::spectator, light, by_effort, nullptr, query_blueprints},
  {v1::Request::kTriggers, "triggers", "Lists the player's triggers.",
   Role::spectator, light, by_effort, nullptr, query_triggers},
  {v1::Request::kSubscribe, "subscribe",
   "Chooses which events the client gets, and whether it gets flows.",
   Role::spectator, light, by_size, nullptr, subscribe},
  {v1::Request::kCommand, "command", "Runs a console command in the client's world, for an admin.",
   Role::admin},
  {v1::Request::kStep, "step", "Runs a frozen clock up to a tick, for a backend.",
   Role::backend, light, by_size, nullptr, finish_step},
});
// clang-format on

}  // namespace

std::span<const RequestKind> request_kinds() { return kinds; }

Result<const RequestKind*> kind_of(const v1::Request& request) {
  const auto* kind = std::ranges::find(kinds, request.request_case(), &RequestKind::field);
  if (kind == kinds.end()) return fail(ErrorCode::unsupported, "unknown request");
  return kind;
}

Result<> check_role(const RequestKind& kind, Role role) {
  if (role >= kind.role) return {};
  if (kind.role == Role::builder) return host::check_may_edit({}, role);
  return fail(ErrorCode::not_allowed,
              fmt::format("only {}s may run {}s", name_of(kind.role), kind.name));
}

Result<> check_step(host::HostedWorld& hosted, const v1::Step& step) {
  const auto now = static_cast<uint64_t>(hosted.world().tick());
  if (step.until() <= now) return {};
  if (!hosted.frozen()) return invalid("only a frozen clock can be stepped");
  const uint64_t last = std::min<uint64_t>(now + max_ticks_a_step, max_tick);
  if (step.until() <= last) return {};
  return fail(ErrorCode::too_large, fmt::format("a step can go as far as tick {}", last));
}

}  // namespace busbar::net
