#include "server/net/requests.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "server/world/blocks.hpp"
#include "server/world/loading.hpp"
#include "server/world/networks.hpp"
#include "server/world/properties.hpp"

namespace busbar::net {
namespace {

using host::Role;
using world::World;

struct Caller {
  World& world;
  Feed& feed;
  const Player& player;
};

std::unexpected<Error> forbid(std::string message,
                              std::optional<Position> position = std::nullopt) {
  return fail(ErrorCode::not_allowed, std::move(message), position);
}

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

// A backend or an admin reaches anywhere, and loads the chunk for this batch. Others reach their
// view.
Result<Position> reach(const Caller& c, const v1::Position& message) {
  const Position position = decode(message);
  TRY(world::check_inside_world(position));
  const ChunkPos chunk = chunk_of(position);
  if (c.player.role < Role::backend && !c.feed.sees(c.player.id, chunk)) {
    return forbid(fmt::format("{} is outside your view", to_string(position)), position);
  }
  TRY(load_chunks(c.world, {&chunk, 1}));
  return position;
}

Result<> check_may_conjure(const Caller& c, std::string_view what) {
  if (c.player.role >= Role::backend) return {};
  return forbid(fmt::format("only a backend or an admin may use {}", quote(what)));
}

Result<> check_may_set(const Caller& c, const v1::Property& property) {
  return world::makes_resources(property.name()) ? check_may_conjure(c, property.name())
                                                 : Result<>();
}

Result<uint64_t> place(const Caller& c, Position position, const v1::Edit::Place& request) {
  const world::Content& content = *c.world.content;
  world::Design design = default_design(content, TRY(find_type(content, request.type())));
  for (const v1::Property& property : request.properties()) {
    TRY(check_may_set(c, property));
    TRY(set_property(content, design, property.name(), property.value()));
  }
  if (const TypeId there = block_at(c.world, position).type; there != air && !request.replace()) {
    return fail(ErrorCode::occupied,
                fmt::format("{} is occupied by {}", to_string(position), c.world.type(there).name),
                position);
  }
  return fill(c.world, {position, position}, design);
}

Result<Amount> transfer(const Caller& c, Position position, world::Transfer::Direction direction,
                        const v1::Edit::Transfer& request) {
  return transfer(c.world,
                  {position, direction, request.amount(), request.resource(), request.simulate()});
}

Result<> apply(const Caller& c, const v1::Edit& edit, v1::EditResult& result) {
  using enum world::Transfer::Direction;
  if (edit.has_scale()) {
    TRY(check_may_conjure(c, "scale"));
    return set_scale(c.world, TRY(find_type(*c.world.content, edit.scale().type())),
                     edit.scale().factor());
  }
  if (edit.edit_case() == v1::Edit::EDIT_NOT_SET)
    return fail(ErrorCode::unsupported, "unknown edit");

  const Position position = TRY(reach(c, edit.position()));
  if (edit.has_place()) {
    result.set_changed(TRY(place(c, position, edit.place())));
  } else if (edit.has_remove()) {
    result.set_changed(TRY(fill(c.world, {position, position}, world::Design{})));
  } else if (edit.has_set()) {
    TRY(check_may_set(c, edit.set()));
    TRY(set_property(c.world, position, edit.set().name(), edit.set().value()));
  } else if (edit.has_insert()) {
    TRY(check_may_conjure(c, "insert"));
    result.set_moved(TRY(transfer(c, position, insert, edit.insert())));
  } else {
    result.set_moved(TRY(transfer(c, position, extract, edit.extract())));
  }
  return {};
}

Result<> check_may_edit(const Caller& c, const v1::Edits& request) {
  if (c.player.role == Role::spectator) return forbid("a spectator cannot edit");
  if (c.player.role >= Role::backend) {
    return request.player().empty() ? Result<>() : check_name(request.player(), "a player's name");
  }
  if (c.world.options.backends_only) return forbid("only backends may edit this world");
  if (!request.player().empty()) return forbid("only a backend or an admin may act for a player");
  return {};
}

Result<> run_edits(const Caller& c, uint64_t number, const v1::Edits& request,
                   v1::EditResults& out) {
  const std::string& client = c.player.client;
  if (const auto earlier = c.world.receipts.find(client, number)) {
    out.ParseFromArray(earlier->data(), static_cast<int>(earlier->size()));
    out.set_repeated(true);
    return {};
  }
  TRY(check_may_edit(c, request));
  c.world.actor = request.player().empty() ? c.player.name : request.player();

  const size_t effects_before = c.world.effects.size();
  for (const v1::Edit& edit : request.edits()) {
    v1::EditResult& result = *out.add_results();
    if (Result<> applied = apply(c, edit, result); !applied) {
      if (edit.has_position()) applied.error().position = decode(edit.position());
      encode(applied.error(), *result.mutable_error());
    }
  }
  if (c.world.effects.size() > effects_before && !client.empty()) {
    const world::Answer answer{client, number, std::min(request.seen(), number - 1),
                               out.SerializeAsString()};
    c.world.receipts.add(answer);
    c.world.record(answer);
  }
  return {};
}

// A damaged chunk is left out, and named in the reply; the rest of the view works.
Result<> set_view(const Caller& c, const v1::View& view) {
  if (view.has_centre() && !inside_world(decode(view.centre()))) {
    return fail(ErrorCode::outside_world, "the view's centre is outside the world");
  }
  const std::vector<ChunkPos> chunks = chunks_of(view);
  std::vector<ChunkPos> whole = chunks;
  std::erase_if(whole, [&](ChunkPos chunk) { return is_damaged(c.world, chunk); });
  TRY(load_chunks(c.world, whole));
  c.feed.set_view(c.world, c.player.id, chunks);
  return load_chunks(c.world, chunks);
}

Result<> query_block(const Caller& c, const v1::BlockQuery& query, v1::Properties& out) {
  const Position position = TRY(reach(c, query.position()));
  const auto add = [&](const std::string& name, const world::Value& value) {
    v1::Property& property = *out.add_properties();
    property.set_name(name);
    property.set_value(world::to_string(value));
  };
  if (!query.property().empty()) {
    add(query.property(), TRY(get_property(c.world, position, query.property())));
    return {};
  }
  for (const auto& [name, value] : TRY(inspect(c.world, position))) add(name, value);
  return {};
}

Result<> query_history(const Caller& c, const v1::HistoryQuery& query, v1::History& out) {
  if (!v1::HistoryQuery::Step_IsValid(query.step()))
    return fail(ErrorCode::unsupported, "unknown step");
  const Position position = TRY(reach(c, query.position()));
  const world::NetworkId id = TRY(find_network(c.world, position));
  codec::encode_history(
      c.world.networks[id].history.samples(c.world.tick, world::history_steps[query.step()]), out);
  return {};
}

Result<> query_why(const Caller& c, const v1::WhyQuery& query, v1::Why& out) {
  const Position position = TRY(reach(c, query.position()));
  codec::encode_why(*c.world.content, TRY(why(c.world, position)), out);
  return {};
}

}  // namespace

std::vector<ChunkPos> needs_of(const Player& player, const v1::Request& request) {
  if (request.has_view()) return chunks_of(request.view());
  std::vector<ChunkPos> needs;
  if (player.role < Role::backend) return needs;
  const auto need = [&](const v1::Position& position) {
    const ChunkPos chunk = chunk_of(decode(position));
    if (needs.empty() || needs.back() != chunk) needs.push_back(chunk);
  };
  for (const v1::Edit& edit : request.edits().edits()) need(edit.position());
  if (request.has_block()) need(request.block().position());
  if (request.has_why()) need(request.why().position());
  if (request.has_history()) need(request.history().position());
  return needs;
}

Result<> run_request(World& world, Feed& feed, const Player& player, const v1::Request& request,
                     v1::Reply& reply) {
  const Caller caller{world, feed, player};
  switch (request.request_case()) {
    case v1::Request::kView: return set_view(caller, request.view());
    case v1::Request::kEdits:
      return run_edits(caller, request.number(), request.edits(), *reply.mutable_edits());
    case v1::Request::kBlock: return query_block(caller, request.block(), *reply.mutable_block());
    case v1::Request::kWhy: return query_why(caller, request.why(), *reply.mutable_why());
    case v1::Request::kHistory:
      return query_history(caller, request.history(), *reply.mutable_history());
    case v1::Request::kChunk: {
      const ChunkPos chunk = decode(request.chunk().position());
      if (feed.sees(player.id, chunk)) return {};
      return fail(ErrorCode::not_loaded,
                  fmt::format("chunk {} is outside your view", to_string(chunk)));
    }
    default: return fail(ErrorCode::unsupported, "unknown request");
  }
}

}  // namespace busbar::net
