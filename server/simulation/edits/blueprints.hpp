#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "server/simulation/edit.hpp"
#include "server/simulation/edits/editor.hpp"

namespace busbar::editing {

// The box grows to hold all of each large machine in it. Only a trusted copy has loads and budgets.
Result<world::Blueprint> copy_box(const world::World& world, world::Box box, bool trusted);

// The blocks that it takes up, turned, with its lowest corner at `at`.
world::Box paste_box(const world::Blueprint& blueprint, Position at, Turning turning);
Result<world::Patch> paste_patch(const world::Content& content, const world::Blueprint& blueprint,
                                 Position at, Turning turning);

// Names each of its types that the pack lacks.
Result<> check_types(const world::Content& content, const world::Blueprint& blueprint);

// A player's own, or else the console's. The console reaches a player's as "PLAYER/NAME".
world::OwnedName name_for(const Editor& editor, std::string_view name);
Result<std::shared_ptr<const world::Blueprint>> find_blueprint(const world::World& world,
                                                               const Editor& editor,
                                                               std::string_view name);

// It replaces one of the same name.
Result<> keep_blueprint(world::World& world, const Editor& editor, std::string_view name,
                        world::Blueprint blueprint);
Result<> remove_blueprint(world::World& world, const Editor& editor, std::string_view name);
void file_blueprint(world::World& world, const world::BlueprintKept& change);

// Fails unless the world has room for that many more bytes of blueprints and triggers.
Result<> check_room(const world::World& world, size_t bytes);

// The entries of one owner, in a map by `OwnedName`.
template <typename Map>
auto owned_by(const Map& map, const std::string& owner) {
  return std::ranges::subrange(map.lower_bound({owner, ""}), map.lower_bound({owner + '\0', ""}));
}

}  // namespace busbar::editing
