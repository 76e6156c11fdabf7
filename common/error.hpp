#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <utility>

#include "common/position.hpp"

namespace busbar {

// The numbers are those of the protocol.
enum class ErrorCode : uint8_t {
  invalid = 1,
  unsupported,
  not_joined,
  not_found,
  outside_world,
  not_loaded,
  occupied,
  too_large,
  not_allowed,
  busy,
  unavailable,
  malformed,
  kicked,
  too_old,
};

// What went wrong with someone's input, or with the world around us. Our own mistakes are
// assertions.
struct Error {
  ErrorCode code = ErrorCode::invalid;
  std::string message;
  std::optional<Position> position;
};

template <typename T = void>
using Result = std::expected<T, Error>;

inline std::unexpected<Error> fail(ErrorCode code, std::string message,
                                   std::optional<Position> position = std::nullopt) {
  return std::unexpected(Error{code, std::move(message), position});
}

inline std::unexpected<Error> invalid(std::string message) {
  return fail(ErrorCode::invalid, std::move(message));
}

}  // namespace busbar

// Evaluates a Result: gives its value, or returns its error from the enclosing function. In the
// braces of an aggregate it must not follow a member that owns memory, which g++ 12 may then leak.
#define TRY(...)                                                  \
  ({                                                              \
    auto&& tried = (__VA_ARGS__);                                 \
    if (!tried) return std::unexpected(std::move(tried).error()); \
    *std::move(tried);                                            \
  })
