#pragma once

// The last part of a tick's end phase.

#include <string_view>

#include "server/simulation/state/world.hpp"

namespace busbar {

// It is first tested when the coming tick ends. The caller has checked who may add it.
Result<> add_trigger(World& world, const TriggerImage& image);
// A command that it has fired already still runs.
Result<> remove_trigger(World& world, const OwnedName& key);

Result<> check_readable(const World& world, const Trigger& trigger);
// "armed", "fired", or "waiting" for a block that it cannot read.
std::string_view state_of(const World& world, const Trigger& trigger);

// Tests those that are due after the tick that has just ended, and tells whether any fired.
bool test_triggers(World& world);

// Ends one tick, and then those after it, up to `last`, in which nothing is due. It tells whether a
// trigger fired, and then goes no further.
bool advance(World& world, Tick last);

}  // namespace busbar
