#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "server/simulation/state/world.hpp"
#include "tests/simulation/kit/inspected.hpp"

namespace busbar {

// Something that can be done to each of several equal worlds. They may refuse it.
struct RandomEdit {
  std::string command;  // The same in the console's words, for a test that fails.
  std::function<void(Inspected&)> apply;
};

// Makes up edits inside a box, for any pack of the sandbox. A seed always gives the same ones.
class RandomEdits {
 public:
  RandomEdits(uint64_t seed, Box arena) : random_(seed), arena_(arena) {}

  // Anything but a tick.
  RandomEdit any(const Inspected& world);
  // One that can only split networks.
  RandomEdit cut();
  // One placement for each position of the arena.
  std::vector<RandomEdit> factory(const Inspected& world);
  // Fills that make the arena one grid: rows of cable, with runs of like machines side by side.
  std::vector<RandomEdit> grid(const Inspected& world);
  // An edit that leaves such a grid mostly as it is.
  RandomEdit on_grid(const Inspected& world);

  int64_t below(int64_t bound) { return static_cast<int64_t>(random_() % bound); }
  template <typename Choices>
  auto pick(const Choices& choices) {
    return choices[below(std::ssize(choices))];
  }

  Position position();
  Box box();

 private:
  std::string part_of(Wide whole);
  std::pair<std::string, std::string> setting(const Inspected& world, TypeId id);

  RandomEdit placement(const Inspected& world, Box where);
  RandomEdit run_of_machines(const Inspected& world, Box where);
  RandomEdit change(const Inspected& world);
  RandomEdit exchange(const Inspected& world);
  RandomEdit rescale(const Inspected& world);
  RandomEdit pinning(bool pinned);

  std::mt19937_64 random_;
  Box arena_;
};

}  // namespace busbar
