#pragma once

// The hash tables of the code that games link, which may need only headers of other libraries.

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "common/position.hpp"

namespace busbar {

template <typename Key, typename Value>
using HashMap = boost::unordered_flat_map<Key, Value>;

template <typename Key>
using HashSet = boost::unordered_flat_set<Key>;

// The tables mix the bits again, so these only have to keep places apart.
constexpr size_t hash_value(Position p) {
  const uint64_t sum = static_cast<uint32_t>(p.x) * 0x9E37'79B9'7F4A'7C15 +
                       static_cast<uint32_t>(p.y) * 0xC2B2'AE3D'27D4'EB4F +
                       static_cast<uint32_t>(p.z) * 0xD6E8'FEB8'6659'FD93;
  return static_cast<size_t>(sum ^ sum >> 32U);
}

constexpr size_t hash_value(ChunkPos chunk) { return hash_value(Position{chunk.x, 0, chunk.z}); }

}  // namespace busbar
