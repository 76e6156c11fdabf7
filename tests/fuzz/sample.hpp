#pragma once

#include <google/protobuf/stubs/logging.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <utility>

#include "server/simulation/content.hpp"
#include "tests/simulation/kit/direct_console.hpp"
#include "tests/simulation/kit/inspected.hpp"

namespace busbar::fuzz {

// Protobuf would log each string that is not UTF-8.
inline const google::protobuf::LogSilencer silence;

inline void require(bool holds, const char* what) {
  if (holds) return;
  std::ignore = std::fprintf(stderr, "%s\n", what);
  std::abort();
}

inline void require_invariants(const Simulation& world) {
  for (const std::string& fault : broken_invariants(world.state())) require(false, fault.c_str());
}

// `input` is a count, that many pairs of an offset and a byte, and then bytes to append.
inline std::string change_bytes(std::string bytes, std::string_view input) {
  const auto take = [&] {
    return input.empty() ? 0U : static_cast<uint8_t>(std::exchange(input, input.substr(1))[0]);
  };
  for (unsigned count = take() % 8; count > 0; --count) {
    const size_t offset = take() * (bytes.size() / 256 + 1) + count % 2;
    bytes[offset % bytes.size()] = static_cast<char>(take());
  }
  return bytes.append(input);
}

inline std::shared_ptr<const Content> sample_content() {
  static const auto content = std::make_shared<const Content>(parse_content(R"(
    resources = { energy = {}, water = {} }
    [blocks]
    generator.produces.energy = 100
    wire.conduit = { resource = "energy", buffer = 100, rate = 500 }
    battery.stores.energy = { capacity = 1000, rate = 20 }
    water_pump = { consumes.energy = 20, produces.water = 100 }
    sprinkler.consumes.water = 10
    station = { produces.energy = 9, size = [2, 1, 2] }
    pole.conduit = { resource = "energy", buffer = 5, rate = 50, reach = 30, covers = 2 }
    pylon.conduit = { resource = "energy", buffer = 10, rate = 20, reach = 64 }
    vent = { consumes.water = 30, surplus = true, aliases = ["overflow"] }
    transformer = { consumes.energy = 10, produces.energy = 9, tank = 2 }
    stone = {})",
                                                                            "sample")
                                                                  .value());

  return content;
}

// A row of each kind of block from 0 0 0 on, with long links, a blueprint and a trigger.
inline constexpr std::array sample_lines{
    "place 0 0 0 generator",
    "place 1 0 0 wire",
    "place 2 0 0 battery",
    "place 3 0 0 wire",
    "place 4 0 0 water_pump",
    "place 5 0 0 sprinkler",
    "place 6 0 0 stone",
    "place 7 0 0 station",
    "place 2 0 1 pole",
    "place 5 0 1 overflow",
    "place 9 0 1 pole",
    "place 9 0 0 transformer",
    "place 6 0 1 pylon west=in",
    "link 2 0 1 9 0 1",
    "link 2 0 1 6 0 1",
    "copy 0 0 0 9 0 1 row",
    "trigger add low when 2 0 0 fill < 0.5 for 2 do set 0 0 0 load 2"};

// That row after a few ticks, with the effects that built it.
inline Inspected sample_world() {
  Inspected world(sample_content());
  for (const char* line : sample_lines) console::run_command(world, line).value();
  world.advance(3);
  apply_as_host(world, SetOption{&WorldOptions::restore_contents, true}).value();
  for (const char* line : {"set 2 0 0 stored 5", "insert 2 0 0 1", "scale generator 0.5",
                           "fill 2 0 0 2 0 1 air", "undo", "move 6 0 0 6 0 1 6 1 0"})
    console::run_command(world, line).value();
  return world;
}

}  // namespace busbar::fuzz
