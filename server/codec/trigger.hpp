#pragma once

#include "busbar/save/v1/save.pb.h"
#include "common/error.hpp"
#include "server/simulation/state/trigger.hpp"

namespace busbar::codec {

void encode_name(const world::OwnedName& key, save::v1::OwnedName& out);
world::OwnedName decode_name(const save::v1::OwnedName& message);

void encode_trigger(const world::TriggerImage& trigger, save::v1::Trigger& out);
Result<world::TriggerImage> decode_trigger(const save::v1::Trigger& message);

void encode_command(const world::FiredCommand& command, save::v1::FiredCommand& out);
world::FiredCommand decode_command(const save::v1::FiredCommand& message);

}  // namespace busbar::codec
