#pragma once

// The requests that edit, and those that preview an edit.

#include "server/net/requests/caller.hpp"

namespace busbar::net {

std::vector<ChunkPos> chunks_for_edits(const Caller& c, const v1::Request& request);
std::vector<ChunkPos> chunks_for_preview(const Caller& c, const v1::Request& request);

Result<> run_edits(Caller& c, const v1::Request& request, v1::Reply& reply);
Result<> run_preview(Caller& c, const v1::Request& request, v1::Reply& reply);

}  // namespace busbar::net
