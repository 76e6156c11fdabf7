#pragma once

#include <memory>
#include <string_view>

#include "server/console/input.hpp"

namespace busbar::app {

enum class LogFormat : uint8_t { text, json };

Result<LogFormat> parse_log_format(std::string_view word);

// Both only before any thread has started, and in this order.
void log_over_prompt(std::shared_ptr<const console::Wakeup> redraw);
void set_log_format(LogFormat format);

}  // namespace busbar::app
