#pragma once

#include <string>
#include <vector>

#include "common/hash_map.hpp"
#include "common/small_vector.hpp"
#include "server/simulation/world_image.hpp"

namespace busbar {

// How much each builder has built, and still stands.
//
// Blocks have no owner, so it counts by chunk. What is broken in a chunk comes off the count of the
// player who broke it, and then off the others' there. So a rollback gives its room back.
class Builders {
 public:
  struct Total {
    size_t blocks = 0;
    size_t machines = 0;
    size_t chunks = 0;
  };

  void add(const Built& built);
  void remove(Built broken);

  [[nodiscard]] bool empty() const { return by_chunk_.empty(); }
  [[nodiscard]] Total total_of(const std::string& builder) const;
  [[nodiscard]] bool has_built_in(const std::string& builder, ChunkPos chunk) const;
  // Adding these to new builders gives the same again.
  [[nodiscard]] std::vector<Built> all() const;

 private:
  HashMap<ChunkPos, SmallVector<Built, 1>> by_chunk_;
  HashMap<std::string, Total> totals_;
};

// The pieces that a placement builds. They all count for the chunk of its brick.
Built built_by(const Content& content, const Placement& placement, std::string builder);

}  // namespace busbar
