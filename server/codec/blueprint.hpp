#pragma once

#include <string>
#include <string_view>

#include "common/error.hpp"
#include "server/simulation/blueprint.hpp"

namespace busbar::codec {

// "busbar1:" and Base64.
std::string export_blueprint(const Blueprint& blueprint);
// Spaces and line breaks do no harm. One of more blocks is refused, and quickly.
Result<Blueprint> import_blueprint(std::string_view text,
                                   uint64_t max_blocks = max_blueprint_blocks);

}  // namespace busbar::codec
