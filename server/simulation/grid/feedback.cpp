#include "server/simulation/grid/feedback.hpp"

#include "common/hash_map.hpp"

namespace busbar {
namespace {

// The input for the resource of its only output, if it takes at least as much as it gives.
std::optional<size_t> passed_input(const BlockType& type) {
  if (type.kind != Kind::converter ||
      std::ranges::count(type.ports, Use::produces, &PortType::use) != 1)
    return std::nullopt;
  const PortType& output = type.ports.back();
  const std::optional<size_t> input = find_port(type, Use::consumes, output.resource);
  return input && type.ports[*input].rate >= output.rate ? input : std::nullopt;
}

}  // namespace

Feedback feedback_of(const World& world, const Individual& individual) {
  const std::optional<size_t> input =
      passed_input(world.type(world.machines[individual.machine].type));
  if (!input) return {};
  const auto peer_of = [](const Touch& touch) { return std::pair(touch.with_network, touch.peer); };
  HashSet<std::pair<bool, uint32_t>> feeding;
  for (const Touch& touch : individual.touches) {
    if (touch.party == input) feeding.insert(peer_of(touch));
  }

  Feedback found{.is_all = feeding.size() == 1};
  for (const Touch& touch : individual.touches) {
    if (!touch.giving) continue;
    const bool holds_amounts =
        touch.with_network || world.type(world.machines[touch.peer].type).kind == Kind::storage;
    if (holds_amounts && feeding.contains(peer_of(touch))) {
      found.place = found.place.value_or(touch.place);
    } else {
      found.is_all = false;
    }
  }
  found.is_all &= found.place.has_value();
  return found;
}

}  // namespace busbar
