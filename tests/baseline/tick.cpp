#include "tests/baseline/tick.hpp"

#include <algorithm>

namespace busbar::baseline {

void Simulation::add_network(std::span<const Position> wires, Amount buffer, Amount rate) {
  const auto pool = std::make_shared<Pool>(Pool{0, buffer * std::ssize(wires), rate});
  for (const Position wire : wires) pools_[wire] = pool;
}

void Simulation::add_machine(Position position, const Machine& machine) {
  machines_[position] = machine;
  for (const Face face : all_faces) {
    const Position wire = neighbour(position, face);
    if (pools_.contains(wire)) contacts_.push_back({wire, opposite(face)});
  }
}

void Simulation::tick() {
  std::ranges::shuffle(contacts_, random_);
  for (const auto [wire, face] : contacts_) {
    trade(*pools_.at(wire), machines_.at(neighbour(wire, face)));
  }
}

void Simulation::trade(Pool& pool, Machine& machine) {
  const Amount rate = std::min(pool.rate, machine.rate);
  const Amount offered = std::min(rate, pool.level);
  const Amount room = std::min(rate, pool.capacity - pool.level);
  Amount taken = 0;
  switch (machine.kind) {
    case Machine::Kind::producer: taken = -room; break;
    case Machine::Kind::consumer: taken = offered; break;
    case Machine::Kind::storage:
      // It charges from a pool that is over half full, and feeds any other.
      taken = 2 * pool.level > pool.capacity ? std::min(offered, machine.capacity - machine.amount)
                                             : -std::min(room, machine.amount);
      break;
  }
  pool.level -= taken;
  machine.amount += machine.kind == Machine::Kind::producer ? -taken : taken;
}

}  // namespace busbar::baseline
