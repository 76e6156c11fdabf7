#pragma once

// Where triggers meet edits: who may add which, and what becomes of their commands.

#include "server/simulation/edit.hpp"
#include "server/simulation/editor.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar {

Result<Outcome> run(World& world, Editor& editor, const AddTrigger& add);

// Takes a fired command off the queue, and notes how it went.
void finish_command(World& world, const CommandRan& outcome);

}  // namespace busbar
