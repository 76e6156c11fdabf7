#pragma once

#include "server/format/message.hpp"
#include "server/simulation/trigger.hpp"

namespace busbar::format {

void write_owned_name(Writer& out, const OwnedName& key);
OwnedName read_owned_name(Reader in);

void write_trigger(Writer& out, const TriggerImage& trigger);
Result<TriggerImage> read_trigger(Reader in);

void write_fired_command(Writer& out, const FiredCommand& command);
FiredCommand read_fired_command(Reader in);

}  // namespace busbar::format
