#pragma once

// A game that makes random calls, in a few blocks around the corner at which four chunks meet.

#include <functional>

#include "tests/library/kit/game.hpp"

namespace busbar::library {

class RandomGame {
 public:
  // Gives a number below that count.
  using Choose = std::function<uint32_t(uint32_t)>;

  explicit RandomGame(Choose choose);

  // Makes one call, which may have a wrong argument. It throws if a call that failed has changed
  // the world, if the flows that the game has heard of are not the world's, if the ledger does not
  // balance, or if the world breaks an invariant.
  void act();

  [[nodiscard]] Game& game() { return game_; }
  [[nodiscard]] size_t successes() const { return successes_; }

 private:
  // From `low` to `high`, but now and then far out of bounds.
  int32_t number(int32_t low, int32_t high);
  int64_t amount();
  busbar_position position();
  busbar_chunk chunk();
  busbar_block block();
  template <typename T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[choose_(choices.size())];
  }

  busbar_result define();
  busbar_result place();
  busbar_result set_section();
  busbar_result adjust();
  busbar_result drive();
  busbar_result step();
  busbar_result transfer();
  busbar_result ask();
  busbar_result change_chunk();
  busbar_result restore();
  busbar_result command();

  void follow_events();
  void check_flows();

  Choose choose_;
  Game game_{small_pack};
  Flows heard_;
  std::map<std::pair<int32_t, int32_t>, Bytes> saved_chunks_;
  Bytes saved_world_;
  size_t successes_ = 0;
};

}  // namespace busbar::library
