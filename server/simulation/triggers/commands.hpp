#pragma once

// Where triggers meet edits: who may add which, and how their commands run.

#include <functional>
#include <string_view>
#include <vector>

#include "server/simulation/edits/editor.hpp"

namespace busbar {

// For what a trigger, a player or the console says.
Result<> check_chat(std::string_view text);

// `authority` is the caller's, and takes its trust and its reach from the editor.
Result<> add_trigger(World& world, const Editor& editor, Authority authority, std::string_view name,
                     std::string_view text);

// The owner's as it was when the trigger was added, with no limit to its allowance yet.
Editor editor_of(const FiredCommand& command);

std::vector<ChunkPos> needs_of(const World& world, const FiredCommand& command);

using Say = std::function<Result<>(std::string_view text)>;
Result<> run_command(World& world, Editor& editor, std::string_view text, const Say& say);

// Takes the first fired command off the queue, and notes how it went.
void finish_command(World& world, const CommandRan& outcome);

}  // namespace busbar
