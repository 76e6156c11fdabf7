#pragma once

// A world's header, as saved.

#include "busbar/save/v1/save.pb.h"
#include "common/error.hpp"
#include "server/simulation/chunks/saving.hpp"

namespace busbar::codec {

save::v1::Header encode_header(const world::WorldHeader& header);
// With the content that it was saved under.
Result<world::WorldHeader> decode_header(const save::v1::Header& message);

void encode_options(const world::Options& options, save::v1::Options& out);
world::Options decode_options(const save::v1::Options& message);

void encode_answer(const world::Answer& answer, save::v1::Answer& out);
world::Answer decode_answer(const save::v1::Answer& message);

using ChunkList = google::protobuf::RepeatedPtrField<v1::ChunkPosition>;
Result<std::vector<ChunkPos>> decode_chunks(const ChunkList& list);

}  // namespace busbar::codec
