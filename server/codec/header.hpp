#pragma once

// A world's header, as saved.

#include "busbar/save/v1/save.pb.h"
#include "common/error.hpp"
#include "server/simulation/world_image.hpp"

namespace busbar::codec {

save::v1::Header encode_header(const WorldHeader& header);
// With the content that it was saved under.
Result<WorldHeader> decode_header(const save::v1::Header& message);

void encode_options(const WorldOptions& options, save::v1::Options& out);
WorldOptions decode_options(const save::v1::Options& message);

using ChunkList = google::protobuf::RepeatedPtrField<v1::ChunkPosition>;
Result<std::vector<ChunkPos>> decode_chunks(const ChunkList& list);

}  // namespace busbar::codec
