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

// An edit of the console's, in its words.
RandomEdit command_edit(const std::string& line);

// Makes up edits inside a box, for any pack of the sandbox. A seed always gives the same ones.
class RandomEdits {
 public:
  RandomEdits(uint64_t seed, Box arena) : random_(seed), arena_(arena) {}

  // Anything but a tick.
  RandomEdit any(const Inspected& world);
  // The same, or else an undo, a redo, a rollback or a change of `restore_contents`.
  RandomEdit any_or_revert(const Inspected& world);
  // One that can only split networks.
  RandomEdit cut(const Inspected& world);
  // One placement for each position of the arena.
  std::vector<RandomEdit> factory(const Inspected& world);
  // Long links between the conduits that stand in the arena. Some will be refused.
  std::vector<RandomEdit> wiring(const Inspected& world);
  // Two conduits of one type, of which one only takes from the other.
  RandomEdit diode();
  // Fills that make the arena one grid: rows of cable, with runs of like machines side by side.
  std::vector<RandomEdit> grid(const Inspected& world);
  // One figure of a game's for each of a few blocks, or for most. Those that lack it are skipped.
  RandomEdit drive(const Inspected& world);
  // An edit that leaves such a grid mostly as it is.
  RandomEdit on_grid(const Inspected& world);
  // The same two for runs of machines that a mesh of linked poles serves.
  std::vector<RandomEdit> base(const Inspected& world);
  RandomEdit on_base(const Inspected& world);

  int64_t below(int64_t bound) { return static_cast<int64_t>(random_() % bound); }
  template <typename Choices>
  auto pick(const Choices& choices) {
    return choices[below(std::ssize(choices))];
  }

  // Mostly of conduits that can be linked, and of a link that there is. Both are commands.
  std::string link(const Inspected& world);
  std::string unlink(const Inspected& world);
  // A command too. The box may come to stick out of the arena, by its own size at most.
  std::string move();

  Position position();
  Box box();

 private:
  Amount below_or_all(Wide whole);
  std::string part_of(Wide whole);
  std::pair<std::string, std::string> setting(const Inspected& world, TypeId id);

  RandomEdit placement(const Inspected& world, Box where);
  RandomEdit run_of_machines(const Inspected& world, Box where);
  RandomEdit change(const Inspected& world);
  RandomEdit exchange(const Inspected& world);
  RandomEdit rescale(const Inspected& world);
  RandomEdit pinning(bool pinned);
  RandomEdit move_within(const Inspected& world);
  [[nodiscard]] std::vector<Position> linkable_conduits(const Inspected& world) const;

  std::mt19937_64 random_;
  Box arena_;
};

}  // namespace busbar
