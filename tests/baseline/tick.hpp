#pragma once

#include <absl/hash/hash.h>

#include <cstdint>
#include <memory>
#include <random>
#include <span>
#include <unordered_map>
#include <vector>

#include "common/amount.hpp"
#include "common/position.hpp"

namespace busbar::baseline {

struct Machine {
  enum class Kind : uint8_t { producer, consumer, storage };

  Kind kind = Kind::consumer;
  Amount rate = 0;      // For each contact and tick.
  Amount capacity = 0;  // Of a storage.
  Amount amount = 0;    // What a storage holds, or what another machine has moved so far.
};

// The usual way to move energy, kept as the benchmarks' yardstick. Each tick shuffles all contacts,
// looks up the pool and the machine at each, and lets the two trade. It is fair only on average.
class Simulation {
 public:
  // Each wire holds `buffer`, and passes `rate` at each face.
  void add_network(std::span<const Position> wires, Amount buffer, Amount rate);
  // The wires that it touches must be there already.
  void add_machine(Position position, const Machine& machine);

  Machine& machine_at(Position position) { return machines_.at(position); }

  void tick();

 private:
  struct Pool {
    Amount level = 0;
    Amount capacity = 0;
    Amount rate = 0;
  };
  struct Contact {
    Position wire;
    Face face = Face::east;
  };

  static void trade(Pool& pool, Machine& machine);

  std::unordered_map<Position, std::shared_ptr<Pool>, absl::Hash<Position>> pools_;  // By wire.
  std::unordered_map<Position, Machine, absl::Hash<Position>> machines_;
  std::vector<Contact> contacts_;
  std::mt19937 random_;
};

}  // namespace busbar::baseline
