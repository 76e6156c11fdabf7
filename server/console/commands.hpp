#pragma once

// The groups of commands, and the three ways in which a command reaches its world.

#include "server/console/registry.hpp"

namespace busbar::console {

void add_edit_commands(Registry& registry);
void add_blueprint_commands(Registry& registry);
void add_event_commands(Registry& registry);
void add_block_commands(Registry& registry);
void add_world_commands(Registry& registry);
void add_clock_commands(Registry& registry);
void add_network_commands(Registry& registry);
void add_host_commands(Registry& registry);
void add_account_commands(Registry& registry);

using WorldWork = std::function<Result<Answer>(World&)>;

// Runs `work` on the strand of the session's world, and waits until it calls back.
Result<Answer> on_strand(Session& session,
                         const std::function<void(host::HostedWorld&, host::Done<Answer>)>& work);

// Looks at the world between two ticks.
Result<Answer> look(Session& session, const WorldWork& work);

// Runs a task that needs these chunks, and waits until its batch is committed.
Result<Answer> edit(Session& session, Needs needs, const WorldWork& work);

Json to_json(Position position);
Json to_json(const Value& value);

std::string count_of_blocks(uint64_t count);
// No player can have the name that the console goes by.
std::string player_name(const std::string& player);

}  // namespace busbar::console
