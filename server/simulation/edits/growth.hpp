#pragma once
// The limits on what one builder piles up, and on the memory of a world.

#include "server/simulation/editor.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar {

// A patch that builds nothing always passes, so that there is a way back below each limit.
Result<> check_growth(const World& world, const Editor& editor, const Patch& patch);

// Fails if the world is at its limit of memory, and one of them is not loaded and holds something.
Result<> check_room_to_load(const World& world, const Editor& editor,
                            std::span<const ChunkPos> chunks);

// Fails if a builder's history is full of what a rollback would need.
Result<> make_room_in_history(World& world, const Editor& editor);

}  // namespace busbar
