#pragma once

// Whether a part of a server's message makes sense by itself, so that applying it is safe.

#include <cstdint>
#include <string>

#include "busbar/v1/protocol.pb.h"
#include "common/error.hpp"

namespace busbar::client {

inline std::unexpected<Error> nonsense(std::string what) {
  return fail(ErrorCode::malformed, std::move(what));
}

Result<> validate_tick(uint64_t tick);
Result<> validate(const v1::Content& content);
Result<> validate(const v1::Chunk& chunk, const v1::Content& content);
Result<> validate(const v1::Network& network, const v1::Content& content);

}  // namespace busbar::client
