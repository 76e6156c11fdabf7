#pragma once

#include "server/format/message.hpp"
#include "server/simulation/content.hpp"

namespace busbar::format {

void write_content(Writer& out, const Content& content);
Result<Content> read_content(Reader in);

// Whether a type or a resource could have that name.
bool is_content_name(std::string_view name);

}  // namespace busbar::format
