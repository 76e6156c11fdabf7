#pragma once

// The last part of a tick's end phase.

#include "server/simulation/state/world.hpp"
#include "server/simulation/status.hpp"

namespace busbar {

// It is first tested when the coming tick ends. The caller has checked who may add it.
Result<> add_trigger(World& world, const TriggerImage& image);
// A command that it has fired already still runs.
Result<> remove_trigger(World& world, const OwnedName& key);

// The ticks of a pause do not count towards a `for`. Triggers that a backend added go on.
void pause_triggers(World& world, const TriggersPaused& change);

TriggerStatus status_of(const World& world, TriggerId id);

// Tests those that are due after the tick that has just ended, and tells whether any fired.
bool test_triggers(World& world, Profile* profile = nullptr);

}  // namespace busbar
