#pragma once

// The journal's batches. Their ids are those of the content in the world's save.

#include "server/format/message.hpp"
#include "server/simulation/batch.hpp"

namespace busbar::codec {

void write_batch(format::Writer& out, const Batch& batch);
// It skips the receipts, which mean nothing to the simulation.
Result<Batch> read_batch(format::Reader in, const Content& content);

}  // namespace busbar::codec
