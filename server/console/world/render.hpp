#pragma once

#include <string>

#include "server/console/world/command.hpp"

namespace busbar::console {

// One line: {"ok":true,"value":...} or {"ok":false,"error":"..."}.
std::string render_json(const Result<Answer>& answer);
// One line: {"event":...}.
std::string render_event_json(const Answer& event);

// For people: rows become a table, and fields a list.
std::string render_text(const Answer& answer);

}  // namespace busbar::console
