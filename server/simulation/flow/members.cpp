#include "server/simulation/flow/members.hpp"

#include <algorithm>

namespace busbar::flow {

// A selection over several sorted lists. Each round takes the middle of one list as the pivot, and
// decides all that lie on one side of it.
void OddThousandths::pick(std::span<Fractions> parties, size_t odd) {
  undecided_.clear();
  size_t open = 0;
  for (Fractions& party : parties) {
    party.picked = 0;
    undecided_.push_back({&party, party.count});
    open += party.count;
  }
  while (0 < odd && odd < open && undecided_.size() > 1) {
    auto middle = undecided_.begin();
    for (size_t seen = 0; (seen += middle->most - middle->party->picked) <= open / 2;) ++middle;
    const size_t index = (middle->party->picked + middle->most) / 2;
    const Position pivot = middle->party->at(index);

    size_t before = 0;
    for (auto& [party, most, before_pivot] : undecided_) {
      before_pivot = party == middle->party      ? index
                     : party->members != nullptr ? party->members->fractions_before(pivot)
                                                 : size_t{party->position < pivot};
      before += before_pivot - party->picked;
    }
    if (before < odd) {
      ++middle->before_pivot;
      for (Undecided& each : undecided_) each.party->picked = each.before_pivot;
      odd -= before + 1;
      open -= before + 1;
    } else {
      for (Undecided& each : undecided_) each.most = each.before_pivot;
      open = before;
    }
    std::erase_if(undecided_,
                  [](const Undecided& each) { return each.party->picked == each.most; });
  }
  for (const Undecided& each : undecided_) {
    const size_t more = std::min(odd, each.most - each.party->picked);
    each.party->picked += more;
    odd -= more;
  }
}

}  // namespace busbar::flow
