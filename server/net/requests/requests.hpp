#pragma once

// The one table of requests: who may make each, what it costs, and what it does.

#include <span>

#include "server/host/hosted_world.hpp"
#include "server/net/replication/replicator.hpp"

namespace busbar::net {

struct Player {
  ViewerId id = 0;
  std::string name;
  std::string client;  // Its name and its client id, or empty if it gave no id.
  host::Role role = host::Role::spectator;
  bool guest = true;  // It gave no token.
  bool full_height = true;
};

class Subscribers;

// One request of a joined client, on its world's strand.
struct Caller {
  host::HostedWorld& hosted;
  Replicator& replicator;
  Subscribers& subscribers;
  const Player& player;
  Simulation& world = hosted.world();
  size_t effort = 0;                 // What it has cost, if it is a query.
  std::optional<ChunkPos> snapshot;  // Its reply gets this chunk when the tick ends.

  // A backend or an admin reaches anywhere, and may act for a player. Others reach their view.
  [[nodiscard]] Result<Editor> editor(const std::string& acting_for = {}) const {
    Editor editor{.name = acting_for.empty() ? player.name : acting_for,
                  .limits = limits_of(hosted.settings())};
    if (player.role >= host::Role::backend) {
      editor.trust = Trust::backend;
      if (!acting_for.empty()) TRY(check_name(acting_for, "a player's name"));
      return editor;
    }
    if (!acting_for.empty())
      return fail(ErrorCode::not_allowed, "only a backend or an admin may act for a player");
    editor.reach = replicator.view_of(player.id).value_or(nowhere);
    return editor;
  }
};

struct RequestKind {
  v1::Request::RequestCase field;
  std::string_view name;
  std::string_view help;
  host::Role role = host::Role::admin;  // The least that may make it.
  size_t weight = 1;                    // What it takes of its client's allowance of requests.
  bool takes_effort = false;            // Its cost follows what it looks at, and not its own size.
  // The chunks that must be in memory before it runs. Null if there are none.
  std::vector<ChunkPos> (*chunks)(const Caller&, const v1::Request&) = nullptr;
  // Null for those that concern the connection, which the gateway runs.
  Result<> (*run)(Caller&, const v1::Request&, v1::Reply&) = nullptr;
};

std::span<const RequestKind> request_kinds();
// Fails for one that this server does not know.
Result<const RequestKind*> kind_of(const v1::Request& request);

Result<> check_role(const RequestKind& kind, host::Role role);

// Whether the world's clock can be stepped to there, or is past it.
Result<> check_step(host::HostedWorld& hosted, const v1::Step& step);

// Whether what becomes of the request is kept, for the case that it is sent again.
inline bool needs_receipt(const Player& player, const v1::Request& request) {
  return !player.client.empty() && request.edits().edits_size() > 0;
}

// Protobuf would read one that is left out as 0 0 0.
inline Result<Position> position_in(const auto& message) {
  if (!message.has_position()) return invalid("it needs a position");
  return decode(message.position());
}

// For the table: the requests that edit, and those that preview an edit.
std::vector<ChunkPos> chunks_for_edits(const Caller& c, const v1::Request& request);
std::vector<ChunkPos> chunks_for_preview(const Caller& c, const v1::Request& request);
Result<> run_edits(Caller& c, const v1::Request& request, v1::Reply& reply);
Result<> run_preview(Caller& c, const v1::Request& request, v1::Reply& reply);

}  // namespace busbar::net
