#pragma once

#include <string>

#include "busbar/v1/world.pb.h"
#include "common/error.hpp"

namespace busbar::bot {

// The names of the block types that bots build with, all of one resource. A machine that the
// content lacks is empty.
struct Kit {
  std::string conduit;
  std::string producer;
  std::string consumer;
  std::string storage;
};

// The first type of each kind, for the resource that makes the best circuit.
Result<Kit> choose_kit(const v1::Content& content);

}  // namespace busbar::bot
