#pragma once

#include <optional>
#include <string>

#include "sdk/cpp/mirror.hpp"

namespace busbar::terminal {

// The blocks around `you` at that height, north up, with a legend.
std::string draw_map(const client::Mirror& mirror, Position you, bool colour);

// The height at which the view has the most blocks, if it has any.
std::optional<int32_t> busiest_height(const client::Mirror& mirror);

}  // namespace busbar::terminal
