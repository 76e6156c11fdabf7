#pragma once

// The shared value types, to and from the protocol.

#include <cstdint>

#include "busbar/v1/protocol.pb.h"
#include "common/amount.hpp"
#include "common/block.hpp"
#include "common/error.hpp"
#include "common/position.hpp"

namespace busbar {

void encode(Position position, v1::Position& out);
void encode(ChunkPos position, v1::ChunkPosition& out);
void encode(Wide amount, v1::Total& out);
void encode(const Level& level, v1::Level& out);
void encode(Block block, v1::Block& out);
// As clients are told of it, with its one-way faces in fields of their own.
void encode_conduit(Block conduit, v1::Block& out);
void encode(const Error& error, v1::Error& out);

Position decode(const v1::Position& position);
ChunkPos decode(const v1::ChunkPosition& position);
Wide decode(const v1::Total& total);
Level decode(const v1::Level& level);
Block decode(const v1::Block& block);
Error decode(const v1::Error& error);

}  // namespace busbar
