#include "tests/flow/random_problem.hpp"

#include <array>

namespace busbar::flow {
namespace {

bool one_in(Random& random, int count) { return random() % count == 0; }

// Mistakes hide at zero, at the bound, and in ties.
Wide up_to(Random& random, Wide most) {
  if (one_in(random, 12)) return 0;
  if (one_in(random, 4)) return most;
  return between(random, 0, most);
}

PartyRole random_role(Random& random) {
  using enum PartyRole;
  constexpr std::array roles{producer, producer, charging, discharging, consumer, venting};
  return roles[random() % roles.size()];
}

Node random_node(Random& random, const Bounds& bounds) {
  if (one_in(random, 3)) return {};
  const Wide capacity = up_to(random, bounds.capacity);
  // A pool that is far from both empty and full would settle most problems by itself.
  const Wide margin = up_to(random, std::min<Wide>(capacity, bounds.weight));
  return {capacity, one_in(random, 2) ? margin : capacity - margin};
}

}  // namespace

Wide between(Random& random, Wide least, Wide most) {
  const Wide high = random() >> 1;
  return least + ((high << 64) | random()) % (most - least + 1);
}

Problem random_problem(Random& random, const Bounds& bounds) {
  Problem problem;
  problem.nodes.resize(between(random, 1, bounds.nodes));
  for (Node& node : problem.nodes) node = random_node(random, bounds);
  const auto any_node = [&] { return static_cast<NodeIndex>(random() % problem.nodes.size()); };

  // Some problems are short of supply, and some have plenty.
  const PartyRole favourite = random_role(random);
  problem.parties.resize(between(random, 0, bounds.parties));
  for (Party& party : problem.parties) {
    party.weight = static_cast<Amount>(up_to(random, bounds.weight));
    party.limit = party.weight;
    if (one_in(random, 3)) party.limit = static_cast<Amount>(up_to(random, party.weight));
    party.node = any_node();
    party.priority = static_cast<int16_t>(between(random, -bounds.priority, bounds.priority));
    party.role = one_in(random, 2) ? favourite : random_role(random);
  }

  for (auto tries = random() % (3 * problem.nodes.size()); tries > 0; --tries) {
    const Contact contact{any_node(), any_node(), up_to(random, bounds.rate), !one_in(random, 3)};
    if (contact.from != contact.to) problem.contacts.push_back(contact);
  }
  return problem;
}

}  // namespace busbar::flow
