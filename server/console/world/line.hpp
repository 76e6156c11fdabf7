#pragma once

#include <string_view>

#include "common/error.hpp"

namespace busbar::console {

inline constexpr size_t max_line_bytes = size_t{1} << 20;

// The line without a byte order mark. It fails if the line is too long, or is no text.
Result<std::string_view> text_of_line(std::string_view line);

}  // namespace busbar::console
