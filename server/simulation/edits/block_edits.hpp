#pragma once

// The edits of blocks, held to their editor's rights, reach and allowance.

#include "server/simulation/edit.hpp"
#include "server/simulation/editor.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar {

Result<Outcome> run(World& world, Editor& editor, const Build& build);
Result<Outcome> run(World& world, Editor& editor, const SetProperty& set);
Result<Outcome> run(World& world, Editor& editor, const Transfer& request);
Result<Outcome> run(World& world, Editor& editor, const Copy& copy);
Result<Outcome> run(World& world, Editor& editor, const LoadBlock& load);

// What can be told of a transfer without looking at its block.
Result<> check_transfer(const Content& content, const Editor& editor, const Transfer& request);

}  // namespace busbar
