#pragma once

#include "busbar/save/v1/save.pb.h"
#include "common/error.hpp"
#include "server/simulation/trigger.hpp"

namespace busbar::codec {

void encode_name(const OwnedName& key, save::v1::OwnedName& out);
OwnedName decode_name(const save::v1::OwnedName& message);

void encode_trigger(const TriggerImage& trigger, save::v1::Trigger& out);
Result<TriggerImage> decode_trigger(const save::v1::Trigger& message);

void encode_command(const FiredCommand& command, save::v1::FiredCommand& out);
FiredCommand decode_command(const save::v1::FiredCommand& message);

}  // namespace busbar::codec
