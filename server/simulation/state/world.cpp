#include "server/simulation/state/world.hpp"

#include "server/simulation/grid/networks.hpp"

namespace busbar {

World::World(std::shared_ptr<const Content> types_and_resources)
    : content(std::move(types_and_resources)),
      scales(content->types.size(), unit),
      ledger(content->resources.size()),
      ever_placed(content->types.size()),
      topology(network_listeners(*this)) {}

void Changes::clear() {
  ++serial;
  blocks.clear();
  machines.clear();
  bodies.clear();
  networks.clear();
  merges.clear();
  splits.clear();
}

}  // namespace busbar
