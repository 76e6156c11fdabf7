#pragma once

#include <string>
#include <string_view>

#include "common/error.hpp"
#include "server/simulation/content.hpp"

namespace busbar {

inline constexpr Amount max_buffer = 10'000'000 * unit;
inline constexpr Amount max_capacity = 1'000'000'000'000'000 * unit;

// Reads the TOML of docs/content.md. `file` is the name that errors give.
Result<Content> parse_content(std::string_view toml, std::string_view file);
Result<Content> read_content(const std::string& path);

Content default_content();

}  // namespace busbar
