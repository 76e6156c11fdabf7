#include "server/net/replication/legacy_height.hpp"

#include <algorithm>

namespace busbar::net {
namespace {

bool is_beyond(int32_t y) { return y < legacy_min_y || y > legacy_max_y; }

// It tells whether there were any.
template <typename Message>
bool remove_if(google::protobuf::RepeatedPtrField<Message>& list, const auto& is_unwanted) {
  const auto end = std::remove_if(list.begin(), list.end(), is_unwanted);
  const bool found = end != list.end();
  list.erase(end, list.end());
  return found;
}

bool clip_body(v1::Machine& machine) {
  const int32_t low = machine.body().low().y();
  const int32_t high = machine.body().high().y();
  if (is_beyond(low) == is_beyond(high)) return false;
  machine.mutable_position()->set_y(std::max(low, legacy_min_y));
  machine.mutable_body()->mutable_low()->set_y(std::max(low, legacy_min_y));
  machine.mutable_body()->mutable_high()->set_y(std::min(high, legacy_max_y));
  return true;
}

}  // namespace

bool clip_to_legacy_height(v1::Chunk& chunk) {
  const auto lies_beyond = [](const auto& part) { return is_beyond(part.position().y()); };
  bool changed = false;
  for (v1::Machine& machine : *chunk.mutable_machines()) changed |= clip_body(machine);
  changed |= remove_if(*chunk.mutable_machines(), lies_beyond);
  changed |= remove_if(*chunk.mutable_links(), lies_beyond);
  for (v1::LinkedConduit& conduit : *chunk.mutable_links()) {
    changed |= remove_if(*conduit.mutable_far_ends(),
                         [](const v1::Position& end) { return is_beyond(end.y()); });
  }
  changed |= remove_if(*chunk.mutable_sections(),
                       [](const v1::Section& section) { return is_beyond(section.y() * 16); });
  return changed;
}

}  // namespace busbar::net
