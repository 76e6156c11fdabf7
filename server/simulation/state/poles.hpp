#pragma once

#include <array>
#include <vector>

#include "common/hash_map.hpp"
#include "server/simulation/content.hpp"

namespace busbar {

// The poles that are loaded and enabled, so that a machine can find those that cover it.
class Poles {
 public:
  struct Pole {
    Position position;
    TypeId type = air;
    uint8_t covers = 0;
  };

  void add(const Pole& pole);
  void remove(Position position);

  [[nodiscard]] bool empty() const { return by_section_.empty(); }

  // Calls `visit(pole)` for each whose area meets the box, in an order that depends on nothing
  // else.
  void for_each_covering(Box box, const auto& visit) const {
    if (empty()) return;
    const auto [low, high] = grown(box, widest_);
    const Position first = section_of(low);
    for (int32_t x = first.x; x <= high.x; x += 16) {
      for (int32_t y = first.y; y <= high.y; y += 16) {
        for (int32_t z = first.z; z <= high.z; z += 16) {
          const auto section = by_section_.find(Position{x, y, z});
          if (section == by_section_.end()) continue;
          for (const Pole& pole : section->second) {
            if (meet(grown({pole.position, pole.position}, pole.covers), box)) visit(pole);
          }
        }
      }
    }
  }

 private:
  HashMap<Position, std::vector<Pole>> by_section_;  // Each by position.
  std::array<uint32_t, max_covers + 1> counts_{};    // By `covers`.
  uint8_t widest_ = 0;
};

}  // namespace busbar
