#pragma once

// What edits, their history and blueprints are made of.

#include "server/format/message.hpp"
#include "server/simulation/history.hpp"

namespace busbar::format {

void write_placement(Writer& out, const Placement& placement);
// Its block's type is below `types`.
Result<Placement> read_placement(Reader in, size_t types);

void write_carried(Writer& out, const Carried& carried);
Result<Carried> read_carried(Reader in);

void write_contents(Writer& out, const Contents& contents);
// Its resource is below `resources`.
Result<Contents> read_contents(Reader in, size_t resources);

// From one place in the world to another.
Result<Position> read_offset(Reader in);

Result<Purpose> read_purpose(Reader in, Field field);

}  // namespace busbar::format
