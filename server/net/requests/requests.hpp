#pragma once

// The one table of requests: who may make each, what it costs, and what it does.

#include <span>

#include "server/net/requests/caller.hpp"

namespace busbar::net {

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

// For the table: the requests that edit, and those that preview an edit.
std::vector<ChunkPos> chunks_for_edits(const Caller& c, const v1::Request& request);
std::vector<ChunkPos> chunks_for_preview(const Caller& c, const v1::Request& request);
Result<> run_edits(Caller& c, const v1::Request& request, v1::Reply& reply);
Result<> run_preview(Caller& c, const v1::Request& request, v1::Reply& reply);

}  // namespace busbar::net
