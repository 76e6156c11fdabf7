#pragma once

#include <optional>
#include <string>

#include "server/simulation/blueprint.hpp"
#include "server/simulation/editor.hpp"

namespace busbar {

// On whose authority a trigger's command runs.
struct Authority {
  std::string account;       // Who added it, perhaps for another. Empty for the console.
  bool guest = false;        // It had no token.
  bool trusted = false;      // It was a backend or an admin.
  std::optional<Box> reach;  // Its view at the time, if that bound it.
};

// All of a trigger that is saved.
struct TriggerImage {
  OwnedName key;
  std::string text;
  Authority authority;
  bool armed = true;
  Tick held = 0;  // How many tests in a row its condition has passed.
  uint64_t fired = 0;
  std::string error;  // Of its last command.
};

// A command of a trigger that has fired, on its way to the next tick.
struct FiredCommand {
  OwnedName trigger;
  Authority authority;
  std::string text;
};

// The trigger's owner as it was when the trigger was added. The caller sets its allowance.
Editor editor_of(const FiredCommand& command);

// Fails unless the text is "when CONDITION [for TICKS] [until CONDITION] [do COMMAND]".
Result<> check_rule(std::string_view text);

}  // namespace busbar
