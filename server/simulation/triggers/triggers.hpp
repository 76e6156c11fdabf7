#pragma once

// The last part of a tick's end phase.

#include <string_view>

#include "server/simulation/state/world.hpp"

namespace busbar::events {

// It is first tested when the coming tick ends. The caller has checked who may add it.
Result<> add_trigger(world::World& world, const world::TriggerImage& image);
// A command that it has fired already still runs.
Result<> remove_trigger(world::World& world, const world::OwnedName& key);

Result<> check_readable(const world::World& world, const world::Trigger& trigger);
// "armed", "fired", or "waiting" for a block that it cannot read.
std::string_view state_of(const world::World& world, const world::Trigger& trigger);

// Tests those that are due after the tick that has just ended, and tells whether any fired.
bool test_triggers(world::World& world);

// Ends one tick, and then those after it, up to `last`, in which nothing is due. It tells whether a
// trigger fired, and then goes no further.
bool advance(world::World& world, Tick last);

}  // namespace busbar::events
