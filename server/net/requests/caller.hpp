#pragma once

#include "server/host/hosted_world.hpp"
#include "server/net/replication/replicator.hpp"

namespace busbar::net {

struct Player {
  ViewerId id = 0;
  std::string name;
  std::string client;  // Its name and its client id, or empty if it gave no id.
  host::Role role = host::Role::spectator;
  bool guest = true;  // It gave no token.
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

}  // namespace busbar::net
