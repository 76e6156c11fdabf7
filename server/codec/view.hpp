#pragma once

// A world's parts as clients see them.

#include <span>

#include "common/wire.hpp"
#include "server/simulation/simulation.hpp"

namespace busbar::codec {

void encode_box(Box box, v1::Box& out);
void encode_extent(Extent extent, v1::Position& out);
void encode_content(const Content& content, v1::Content& out);
// Null is a section of air.
void encode_blocks(const Content& content, const Section* section, v1::Section::Blocks& out);
void encode_block(const Content& content, Block block, v1::Block& out);
void encode_link_ends(const Simulation& world, Position conduit, v1::LinkedConduit& out);
// The simulation checks the values.
Result<Drive> decode_drive(const v1::Drive& message);
void encode_flows(std::span<const MachineFlow> flows, v1::Flows& out);
void encode_labels(std::span<const Label> labels, v1::Section::Labels& out);
// Of a large machine whose lowest corner is not loaded, it tells only the body.
void encode_machine(const Simulation& world, Position place, v1::Machine& out);
void encode_network(const NetworkStatus& network, v1::Network& out);
// The chunk must be loaded.
void encode_snapshot(const Simulation& world, ChunkPos chunk, v1::Snapshot& out);
void encode_why(const Content& content, const Explanation& why, v1::Why& out);
void encode_event(const Event& event, v1::Event& out);
void encode_bottlenecks(const Content& content, std::span<const Hindrance> worst,
                        v1::Bottlenecks& out);
void encode_history(const NetworkStatus& network, std::span<const Sample> samples,
                    v1::History& out);

}  // namespace busbar::codec
