#pragma once

#include <google/protobuf/stubs/logging.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <utility>

#include "server/world/content_pack.hpp"
#include "server/world/digest.hpp"
#include "server/world/loading.hpp"
#include "server/world/properties.hpp"
#include "server/world/tick.hpp"

namespace busbar::fuzz {

// Protobuf would log each string that is not UTF-8.
inline const google::protobuf::LogSilencer silence;

inline void require(bool holds, const char* what) {
  if (holds) return;
  std::ignore = std::fprintf(stderr, "%s\n", what);
  std::abort();
}

inline void require_balance(const world::World& world) {
  require(check_balances(*world.content, audit(world)).has_value(), "the ledger must balance");
}

// A row of each kind of block from 0 0 0 on, after a few ticks, with the effects that built it.
inline std::unique_ptr<world::World> sample_world() {
  static const auto content = std::make_shared<const world::Content>(world::parse_content(R"(
    resources = { energy = {}, water = {} }
    [blocks]
    generator.produces.energy = 100
    wire.conduit = { resource = "energy", buffer = 100, rate = 500 }
    battery.stores.energy = { capacity = 1000, rate = 20 }
    water_pump = { consumes.energy = 20, produces.water = 100 }
    sprinkler.consumes.water = 10
    stone = {})",
                                                                                          "sample")
                                                                         .value());

  auto world = std::make_unique<world::World>(content);
  pin(*world, std::vector<ChunkPos>(1)).value();
  Position at;
  for (const char* type :
       {"generator", "wire", "battery", "wire", "water_pump", "sprinkler", "stone"}) {
    fill(*world, {at, at}, default_design(*content, find_type(*content, type).value())).value();
    ++at.x;
  }
  step(*world, 3);
  set_property(*world, {2, 0, 0}, "stored", "5").value();
  transfer(*world, {.position = {2, 0, 0}, .amount = unit}).value();
  set_scale(*world, 1, unit / 2).value();
  return world;
}

}  // namespace busbar::fuzz
