#pragma once

#include "server/format/message.hpp"
#include "server/simulation/batch.hpp"

namespace busbar::format {

void write_blueprint(Writer& out, const Blueprint& blueprint);
Result<Blueprint> read_blueprint(Reader in);

void write_kept_blueprint(Writer& out, const BlueprintKept& kept);
Result<BlueprintKept> read_kept_blueprint(Reader in);

}  // namespace busbar::format
