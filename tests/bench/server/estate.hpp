#pragma once

// The large world. It lies above the bots' plots, so that they view all of it: layers of
// comb-shaped networks with 1,019 wires and 110 machines each, and on top one winding network of a
// tenth of all wires, with a machine for each thousand.

#include <cstdint>

#include "client-test/bot/plot.hpp"
#include "tests/integration/server.hpp"

namespace busbar::bench {

inline constexpr uint32_t full_size = 5000;

struct Estate {
  // In place of all that, there can be one grid that every plot stands on and is joined to. It has
  // 40 machines for each bot, and reactors of a lower priority make what its generators do not.
  enum class Plan : uint8_t { large_world, one_grid };

  // `size` is the number of bots that it is made for.
  explicit Estate(uint32_t size, Plan plan = Plan::large_world);

  // A wire whose loss splits the winding network.
  [[nodiscard]] Position winding_wire(bot::Random& random) const;

  test::TemporaryFolder data;
  int32_t winding_width = 0;
  int64_t conduits = 0;
  int64_t machines = 0;
};

}  // namespace busbar::bench
