#pragma once

#include <string>
#include <string_view>

#include "busbar/save/v1/save.pb.h"
#include "common/error.hpp"
#include "server/simulation/batch.hpp"

namespace busbar::codec {

void encode_kept(const BlueprintKept& kept, save::v1::KeptBlueprint& out);
Result<BlueprintKept> decode_kept(const save::v1::KeptBlueprint& message);

// "busbar1:" and Base64.
std::string export_blueprint(const Blueprint& blueprint);
// Spaces and line breaks do no harm. One of more blocks is refused, and quickly.
Result<Blueprint> import_blueprint(std::string_view text,
                                   uint64_t max_blocks = max_blueprint_blocks);

}  // namespace busbar::codec
