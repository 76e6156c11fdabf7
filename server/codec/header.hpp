#pragma once

// A world's header, as saved.

#include "busbar/save/v1/save.pb.h"
#include "common/error.hpp"
#include "server/simulation/chunks/saving.hpp"

namespace busbar::codec {

save::v1::Header encode_header(const WorldHeader& header);
// With the content that it was saved under.
Result<WorldHeader> decode_header(const save::v1::Header& message);

void encode_options(const WorldOptions& options, save::v1::Options& out);
WorldOptions decode_options(const save::v1::Options& message);

void encode_receipt(const Receipt& receipt, save::v1::Receipt& out);
Receipt decode_receipt(const save::v1::Receipt& message);

using ChunkList = google::protobuf::RepeatedPtrField<v1::ChunkPosition>;
Result<std::vector<ChunkPos>> decode_chunks(const ChunkList& list);

}  // namespace busbar::codec
