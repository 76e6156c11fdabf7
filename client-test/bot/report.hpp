#pragma once

#include <string>

#include "client-test/bot/measures.hpp"
#include "sdk/cpp/connection.hpp"

namespace busbar::bot {

struct Report {
  uint32_t bots = 0;
  Seconds played{};
  Measures measures;
  client::Traffic traffic;
};

// Each ends in a newline.
std::string format_text(const Report& report);
std::string format_json(const Report& report);
std::string format_progress(const Measures& measures, Seconds played);

}  // namespace busbar::bot
