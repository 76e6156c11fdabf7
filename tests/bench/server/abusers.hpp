#pragma once
// Builders who do their worst within the default limits.

#include <span>
#include <stop_token>
#include <string_view>

#include "tests/integration/server.hpp"

namespace busbar::bench {

struct Abuser {
  std::string_view name;
  // It plays until it is stopped, whatever is refused.
  void (*play)(const test::Server& server, const std::string& name, const std::stop_token& stop);
};

// Those whose triggers do the harm, once they have built all and have this many in all.
std::span<const Abuser> tinkerers();
inline constexpr size_t tinkerers_triggers = 252 + 2 + 256;
// Those who pile up blocks, blueprints and history.
std::span<const Abuser> hoarders();
// Those who make work with views, queries and connections.
std::span<const Abuser> pests();

}  // namespace busbar::bench
