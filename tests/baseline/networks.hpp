#pragma once

#include <absl/hash/hash.h>

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "common/position.hpp"

namespace busbar::baseline {

using Blocks = std::unordered_set<Position, absl::Hash<Position>>;

struct Wire {
  Position position;
  uint8_t links = 0;  // Bit `index_of(face)` for each linked face.
};

// The usual way to track networks, kept as the tests' oracle and the benchmarks' yardstick. Each
// block points to a shared set of its network's blocks. A cut searches from both of its ends in
// turn.
class Networks {
 public:
  enum class Merging : uint8_t { into_a_new_set, smaller_into_larger };

  Networks() = default;
  // Floods each network once. Every link is given from both of its ends.
  explicit Networks(std::span<const Wire> wires, Merging merging = Merging::into_a_new_set);

  // The place must be empty, and each linked neighbour present.
  void add(Position position, uint8_t links);
  void remove(Position position);
  // Both blocks must be present. Repeating either changes nothing.
  void link(Position position, Face face);
  void cut(Position position, Face face);
  // The same for a long link.
  void link(Position a, Position b);
  void cut(Position a, Position b);

  [[nodiscard]] bool contains(Position position) const;
  [[nodiscard]] bool linked(Position position, Face face) const;
  [[nodiscard]] std::set<Position> far_ends(Position position) const;
  // Valid until the next edit. All blocks of one network return the same object.
  [[nodiscard]] const Blocks& network_of(Position position) const;

 private:
  struct Block {
    uint8_t links = 0;
    std::shared_ptr<Blocks> network;
  };
  struct Search;

  void merge(Block& near, Block& far);
  void split_if_apart(Position a, Position b);
  void advance(Search& search, const Blocks& goal) const;
  void make_network(Blocks members);

  std::unordered_map<Position, Block, absl::Hash<Position>> blocks_;
  std::map<Position, std::set<Position>> far_ends_;
  Merging merging_ = Merging::into_a_new_set;
};

}  // namespace busbar::baseline
