#pragma once

// The journal's batches. Their ids are those of the content in the world's save.

#include "busbar/save/v1/save.pb.h"
#include "common/error.hpp"
#include "server/simulation/batch.hpp"

namespace busbar::codec {

save::v1::Batch encode_batch(const Batch& batch);
Result<Batch> decode_batch(const Content& content, const save::v1::Batch& message);

}  // namespace busbar::codec
