#pragma once

// The one table of properties, behind get, set, inspect, placing, triggers and their rights.

#include <functional>

#include "server/simulation/editor.hpp"
#include "server/simulation/state/world.hpp"
#include "server/simulation/status.hpp"

namespace busbar {

// What a trigger may compare a property with.
enum class ValueType : uint8_t { number, number_or_none, flag, facing, face_mode, type, position };

// Here and below, a name may end in a resource: "stored.water".
Result<ValueType> value_type_of(std::string_view name);

// A property, now or at any later tick, for as long as nothing but time changes the block or its
// network. Its value moves one way only.
using Gauge = std::function<Value(Tick)>;
Result<Gauge> gauge(const World& world, Position position, std::string_view name);

// Every property that the block has. Where it handles several resources, the names say which.
Result<Properties> inspect(const World& world, Position position);

Result<> set_property(const Content& content, BlockState& state, std::string_view name,
                      std::string_view text);

// In the order of the table.
std::vector<SettingChange> changed_settings(const BlockSpec& before, const BlockSpec& after);

// A property that nobody can set passes here, and `set_property` tells what is wrong with it.
Result<> check_may_set(const Editor& editor, std::string_view name);
Result<> check_may_change(const Editor& editor, const MachineSettings& from,
                          const MachineSettings& to);
// The settings that the editor may set, with the rest taken from `others`.
MachineSettings settable_part(const Editor& editor, const MachineSettings& settings,
                              const MachineSettings& others = {});

}  // namespace busbar
