#pragma once

// From the values of busbar.h to the simulation's, with their checks, and back.

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string_view>

// All else is compiled with hidden visibility.
#pragma GCC visibility push(default)
#include "sdk/c/include/busbar.h"
#pragma GCC visibility pop

#include "server/simulation/content.hpp"

namespace busbar::library {

struct Parameter {
  Parameter(std::string_view its_name, const auto* pointer)
      : name(its_name), is_null(pointer == nullptr) {}

  std::string_view name;
  bool is_null;
};

Result<> check_not_null(std::initializer_list<Parameter> parameters);

template <typename T>
Result<std::span<const T>> array_of(std::string_view name, const T* items, size_t count) {
  if (count > 0) TRY(check_not_null({{name, items}}));
  return std::span(items, count);
}

// Names the entry of an array in its error.
template <typename T>
Result<T> in_entry(std::string_view array, size_t index, Result<T> result) {
  if (result) return result;
  return fail(result.error().code, fmt::format("{}[{}]: {}", array, index, result.error().message));
}

Result<> check_within(std::string_view name, int64_t value, int64_t min, int64_t max);
Result<> check_struct_size(uint32_t given, size_t known);

constexpr Position from_c(busbar_position p) { return {p.x, p.y, p.z}; }
constexpr busbar_position to_c(Position p) { return {p.x, p.y, p.z}; }

constexpr int64_t saturated(Wide amount) {
  return static_cast<int64_t>(std::clamp<Wide>(amount, INT64_MIN, INT64_MAX));
}

Result<ChunkPos> chunk_from(int32_t x, int32_t z);
Result<TypeId> type_from(const Content& content, int32_t id);
Result<ResourceId> resource_from(const Content& content, int32_t id);
// Empty for BUSBAR_NONE.
Result<std::string_view> optional_resource_name(const Content& content, int32_t id);

// It leaves out what does not apply to the type.
Result<Block> block_from(const Content& content, const busbar_block& block);
busbar_block to_c(Block block);

}  // namespace busbar::library
