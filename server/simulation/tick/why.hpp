#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "common/error.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar {

// The numbers are those of the protocol.
enum class Cause : uint8_t {
  running = 1,
  off,
  no_contact,
  shortage,
  outranked,
  contact_full,
  lacks_input,
  needs_own_output,
  output_blocked,
  budget_spent,
};

constexpr std::string_view name_of(Cause cause) {
  constexpr std::array<std::string_view, 10> names{
      "running",      "off",         "no_contact",       "shortage",       "outranked",
      "contact_full", "lacks_input", "needs_own_output", "output_blocked", "budget_spent"};
  return names[static_cast<size_t>(cause) - 1];
}

struct Explanation {
  Cause cause = Cause::running;
  std::string message;
  Position place;  // The contact or the other machine at fault, or else the machine itself.
  std::optional<ResourceId> resource;
  Wide amount = 0;  // A tick: what is lacking or to spare, or what the full contact carries.
};

// Why a machine will not be at 100% in the coming tick. It changes no amount.
Result<Explanation> why(World& world, Position position);

}  // namespace busbar
