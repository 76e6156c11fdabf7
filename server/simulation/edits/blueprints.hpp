#pragma once

#include <memory>
#include <string_view>

#include "server/simulation/edit.hpp"
#include "server/simulation/editor.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar {

// The box grows to hold all of each large machine in it. It has only the settings that the editor
// may set.
Result<Blueprint> copy_box(const World& world, Box box, const Editor& editor);

// The blocks that it takes up, turned, with its lowest corner at `at`.
Box paste_box(const Blueprint& blueprint, Position at, Turning turning);
Result<Patch> paste_patch(const Content& content, const Blueprint& blueprint, Position at,
                          Turning turning);

// Names each of its types that the pack lacks.
Result<> check_types(const Content& content, const Blueprint& blueprint);

// A player's own, or else the console's. The console reaches a player's as "PLAYER/NAME".
OwnedName name_for(const Editor& editor, std::string_view name);
Result<std::shared_ptr<const Blueprint>> find_blueprint(const World& world, const Editor& editor,
                                                        std::string_view name);

// It replaces one of the same name.
Result<> keep_blueprint(World& world, const Editor& editor, std::string_view name,
                        Blueprint blueprint);
Result<> remove_blueprint(World& world, const Editor& editor, std::string_view name);
void file_blueprint(World& world, const BlueprintKept& change);

// Fails unless the world has room for that many more bytes of blueprints and triggers.
Result<> check_saved_bytes(const World& world, const Editor& editor, size_t bytes);

}  // namespace busbar
