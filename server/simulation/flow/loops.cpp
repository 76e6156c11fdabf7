#include "server/simulation/flow/loops.hpp"

#include <algorithm>
#include <utility>

namespace busbar::flow {

void LoopRemover::remove_loops(const Problem& problem, std::span<Wide> carried) {
  visits_.assign(problem.nodes.size(), {});
  outlets_.clear();
  for (uint32_t index = 0; index < carried.size(); ++index) {
    const Contact& contact = problem.contacts[index];
    const bool forward = carried[index] > 0;
    Visit& sender = visits_[forward ? contact.from : contact.to];
    outlets_.push_back({forward ? carried[index] : -carried[index],
                        forward ? contact.to : contact.from, std::exchange(sender.outlet, index)});
  }

  for (NodeIndex node = 0; node < visits_.size(); ++node) search_from(node);

  for (size_t index = 0; index < carried.size(); ++index) {
    carried[index] = carried[index] > 0 ? outlets_[index].amount : -outlets_[index].amount;
  }
}

// A node that has no outlet left to try leads into no loop.
void LoopRemover::search_from(NodeIndex start) {
  enter(start);
  while (!path_.empty()) {
    Visit& visit = visits_[path_.back()];
    if (visit.outlet == none) {
      back_up_to(path_.size() - 1);
      continue;
    }
    const Outlet& outlet = outlets_[visit.outlet];
    const Visit& ahead = visits_[outlet.to];
    if (outlet.amount == 0 || ahead.outlet == none) {
      visit.outlet = outlet.next;
    } else if (ahead.depth == none) {
      enter(outlet.to);
    } else {
      cancel_loop(ahead.depth);
    }
  }
}

void LoopRemover::enter(NodeIndex node) {
  visits_[node].depth = static_cast<uint32_t>(path_.size());
  path_.push_back(node);
}

void LoopRemover::back_up_to(size_t length) {
  for (; path_.size() > length; path_.pop_back()) visits_[path_.back()].depth = none;
}

// The loop is the path from `first` on.
void LoopRemover::cancel_loop(size_t first) {
  const auto sent_by = [this](NodeIndex node) -> Wide& {
    return outlets_[visits_[node].outlet].amount;
  };
  const std::span loop = std::span(path_).subspan(first);
  const NodeIndex weakest = *std::ranges::min_element(loop, {}, sent_by);
  const Wide circling = sent_by(weakest);
  for (const NodeIndex node : loop) sent_by(node) -= circling;
  back_up_to(visits_[weakest].depth + 1);
}

}  // namespace busbar::flow
