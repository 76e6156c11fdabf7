#pragma once

#include "server/format/message.hpp"
#include "server/simulation/world_image.hpp"

namespace busbar::format {

// Both leave out the receipts and the list of stored chunks, which only a server's save has.
void write_header(Writer& out, const WorldHeader& header);
// With the content that it was saved under.
Result<WorldHeader> read_header(Reader in);

void write_options(Writer& out, const WorldOptions& options);
WorldOptions read_options(Reader in);

}  // namespace busbar::format
