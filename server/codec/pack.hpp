#pragma once

// A game may define its types by calls, but a server takes them from a pack.

#include <string>
#include <vector>

#include "server/simulation/content.hpp"

namespace busbar::codec {

// The TOML that `parse_content` reads. It leaves out the types that are `missing`.
std::string write_pack(const Content& content);

// A sentence for each way in which a world of that content would run otherwise under the pack.
std::vector<std::string> compare_with_pack(const Content& content, const Content& pack);

}  // namespace busbar::codec
