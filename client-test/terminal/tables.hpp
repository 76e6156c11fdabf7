#pragma once

// Lists for the screen. All that came from the server is printable.

#include <string>

#include "sdk/cpp/mirror.hpp"

namespace busbar::terminal {

// The largest `limit` of the networks in view.
std::string list_networks(const client::Mirror& mirror, size_t limit);

// Those with an end in view.
std::string list_links(const client::Mirror& mirror);

// Each block type with what it does.
std::string list_types(const v1::Content& content);

// One line on what a type does: "takes 10 FE/t, gives 50 mB/t".
std::string describe_type(const v1::Content& content, const v1::BlockType& type);

std::string list_properties(const v1::Properties& properties);
std::string list_history(const v1::History& history);
std::string list_changes(const v1::Changes& changes);
std::string list_blueprints(const v1::Blueprints& blueprints);
std::string list_triggers(const v1::Triggers& triggers);
std::string list_events(const v1::Events& events);

}  // namespace busbar::terminal
