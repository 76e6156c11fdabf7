#pragma once

#include <nlohmann/json.hpp>

// The library's own destructor allocates a stack, so it ends the process when memory has run out.
// A game that links Busbar must get an error then. This one recurses, as printing does anyway.
template <>
inline void nlohmann::ordered_json::json_value::destroy(value_t t) {
  if (t == value_t::object) delete object;
  if (t == value_t::array) delete array;
  if (t == value_t::string) delete string;
  if (t == value_t::binary) delete binary;
}

namespace busbar::console {

using Json = nlohmann::ordered_json;

}  // namespace busbar::console
