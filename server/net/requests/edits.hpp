#pragma once

// A joined client's edits, and what its role lets it do.

#include <string>
#include <vector>

#include "busbar/v1/protocol.pb.h"
#include "server/host/trigger_runner.hpp"
#include "server/net/replication/replicator.hpp"
#include "server/simulation/edits/editor.hpp"

namespace busbar::net {

struct Player {
  ViewerId id = 0;
  std::string name;
  std::string client;  // Its name and its client id, or empty if it gave no id.
  host::Role role = host::Role::spectator;
  bool guest = true;  // It gave no token.
};

// A backend or an admin reaches anywhere, and may act for a player. Others reach their view.
Result<Editor> editor_for(const Replicator& replicator, const Player& player,
                          const std::string& acting_for = {});

std::vector<ChunkPos> needs_of(const World& world, const Editor& editor, const v1::Edit& edit);

// One request on its world's strand.
struct Caller {
  World& world;
  Replicator& replicator;
  host::Allowances& allowances;
  const Player& player;
  size_t effort = 0;  // What it has cost, if it is a query.
};

Result<> run_edits(Caller& c, uint64_t number, const v1::Edits& request, v1::EditResults& out);
Result<> run_preview(Caller& c, const v1::PreviewQuery& query, v1::Preview& out);

}  // namespace busbar::net
