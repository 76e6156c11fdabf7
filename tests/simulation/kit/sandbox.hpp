#pragma once

// Worlds for tests, built in the console's words but with no host, threads or clock.

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/simulation/edits/adjusting.hpp"
#include "server/simulation/edits/building.hpp"
#include "tests/simulation/kit/inspected.hpp"

namespace busbar {

// Two packs with the same names. One has small, odd numbers, so that limits bind often and little
// divides evenly. The other has the highest numbers that the rules allow.
std::shared_ptr<const Content> small_pack();
std::shared_ptr<const Content> extreme_pack();
// The small one, with machines of several blocks.
std::shared_ptr<const Content> large_pack();
// The small one, in which machines need conduits.
std::shared_ptr<const Content> pack_without_direct_contacts();

// These four throw if they fail. `what` is "TYPE PROPERTY=VALUE...", and its chunks get pinned.
void put(Inspected& world, Box box, std::string_view what);
void put(Inspected& world, Position position, std::string_view what);
void set(Inspected& world, Position position, std::string_view property, std::string_view value);
std::string get(const Inspected& world, Position position, std::string_view property);

// Along x from the origin.
void put_row(Inspected& world, const std::vector<std::string_view>& blocks);

std::vector<Position> positions_in(Box box);

}  // namespace busbar
