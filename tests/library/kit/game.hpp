#pragma once

// A world that is reached only through busbar.h, with short forms of its calls.

#include <map>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "sdk/c/src/values.hpp"

namespace busbar::library {

using Bytes = std::vector<uint8_t>;
// By a machine's position and its resource.
using Flows = std::map<std::pair<Position, int32_t>, int64_t>;

// Throws unless it holds, so that the tests and the fuzzer can both use it.
void require(bool holds, const std::string& what);

// A handle of a world. Its methods throw the library's message if a call fails.
class Game {
 public:
  // With no definitions, or with those of a pack.
  Game();
  explicit Game(const char* pack);

  // So that it can stand first in any call.
  operator busbar_world*() const { return world_.get(); }
  [[nodiscard]] std::string message() const { return busbar_message(*this); }
  void check(busbar_result result) const { require(result == BUSBAR_OK, message()); }

  [[nodiscard]] int32_t type(const char* name) const;
  [[nodiscard]] int32_t resource(const char* name) const;
  [[nodiscard]] uint64_t hash() const;
  [[nodiscard]] busbar_block block(busbar_position at) const;
  [[nodiscard]] busbar_machine machine(busbar_position at, int32_t resource = BUSBAR_NONE) const;
  [[nodiscard]] busbar_network network(busbar_position at) const;
  [[nodiscard]] Bytes save() const;
  [[nodiscard]] Bytes save(busbar_chunk chunk) const;

  void place(busbar_position at, const char* type_name) const;
  // From there on, towards the east.
  void place_row(busbar_position from, std::initializer_list<const char*> type_names) const;
  void drive(busbar_position at, int32_t figure, int64_t value) const;
  void step(int64_t ticks = 1) const { check(busbar_step(*this, ticks)); }
  void restore(const Bytes& world) const;
  void restore(busbar_chunk chunk, const Bytes& bytes) const;
  // Unloads it, and gives its snapshot.
  Bytes evict(busbar_chunk chunk) const;
  Flows changed_flows() const;
  Flows all_flows() const;
  std::span<const busbar_event> take_events() const;
  // Its JSON, also if it fails.
  std::string command(const std::string& line) const;
  void audit() const;

 private:
  std::unique_ptr<busbar_world, decltype(&busbar_destroy)> world_{nullptr, busbar_destroy};
};

// It has every kind of type. The cable's buffer is 10, and each rate is a whole number.
extern const char* const small_pack;

}  // namespace busbar::library
