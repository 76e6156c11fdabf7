#pragma once

#include <google/protobuf/stubs/logging.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <utility>

#include "server/simulation/chunks/digest.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/content/pack.hpp"
#include "server/simulation/edits/apply.hpp"
#include "server/simulation/grid/properties.hpp"
#include "server/simulation/tick/tick.hpp"
#include "server/simulation/triggers/commands.hpp"
#include "server/simulation/triggers/triggers.hpp"

namespace busbar::fuzz {

// Protobuf would log each string that is not UTF-8.
inline const google::protobuf::LogSilencer silence;

inline void require(bool holds, const char* what) {
  if (holds) return;
  std::ignore = std::fprintf(stderr, "%s\n", what);
  std::abort();
}

inline void require_balance(const World& world) {
  require(check_balances(*world.content, audit(world)).has_value(), "the ledger must balance");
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

// A row of each kind of block from 0 0 0 on, after a few ticks, with the effects that built it.
inline std::unique_ptr<World> sample_world() {
  static const auto content = std::make_shared<const Content>(parse_content(R"(
    resources = { energy = {}, water = {} }
    [blocks]
    generator.produces.energy = 100
    wire.conduit = { resource = "energy", buffer = 100, rate = 500 }
    battery.stores.energy = { capacity = 1000, rate = 20 }
    water_pump = { consumes.energy = 20, produces.water = 100 }
    sprinkler.consumes.water = 10
    station = { produces.energy = 9, size = [2, 1, 2] }
    stone = {})",
                                                                            "sample")
                                                                  .value());

  auto world = std::make_unique<World>(content);
  pin(*world, std::vector<ChunkPos>(1)).value();
  Position at;
  for (const char* type :
       {"generator", "wire", "battery", "wire", "water_pump", "sprinkler", "stone", "station"}) {
    fill(*world, {at, at}, default_state(*content, find_type(*content, type).value())).value();
    ++at.x;
  }
  Editor editor = console_editor;
  apply_edit(*world, editor, Copy{{}, at, "row"}).value();
  add_trigger(*world, editor, {}, "low", "when 2 0 0 fill < 0.5 for 2 do set 0 0 0 load 2").value();
  advance(*world, 3);
  set_property(*world, {2, 0, 0}, "stored", "5").value();
  transfer(*world, {.position = {2, 0, 0}, .amount = unit}).value();
  set_scale(*world, 1, unit / 2).value();
  return world;
}

}  // namespace busbar::fuzz
