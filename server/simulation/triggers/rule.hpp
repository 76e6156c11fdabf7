#pragma once

#include <string_view>

#include "common/error.hpp"
#include "server/simulation/content.hpp"
#include "server/simulation/state/trigger.hpp"

namespace busbar {

inline constexpr size_t max_rule_bytes = 1024;
inline constexpr size_t max_comparisons = 32;
inline constexpr int max_nesting = 16;

// Reads "when CONDITION [for TICKS] [until CONDITION] [do COMMAND]". The command stays text.
Result<Rule> parse_rule(std::string_view text);

// Whether it names only types and resources of the pack. A saved rule outlives a pack's change.
Result<> check_names(const Content& content, const Rule& rule);

// Those of `when`, and then those of `until`.
std::vector<const Comparison*> comparisons_of(const Rule& rule);

}  // namespace busbar
