#include "server/simulation/state/mixed_members.hpp"

#include <algorithm>
#include <cassert>

namespace busbar {

size_t MixedMembers::index_of(Position position) const {
  return std::ranges::lower_bound(members_, position, {}, &Member::position) - members_.begin();
}

void MixedMembers::merge(std::span<const Member> newcomers) {
  const auto has_left = [](const Member& member) { return member.type == air; };
  SmallVector<const Member*, 32> without_slot;
  for (const Member& member : newcomers) {
    weight_ += member.weight;
    const size_t index = left_ > 0 ? index_of(member.position) : members_.size();
    if (index < members_.size() && has_left(members_[index]) &&
        members_[index].position == member.position) {
      members_[index] = member;
      --left_;
    } else {
      without_slot.push_back(&member);
    }
  }
  if (without_slot.empty()) return;
  if (left_ > 0) left_ -= std::erase_if(members_, has_left);

  // From the back, so that no member moves twice.
  size_t old = members_.size();
  size_t free = old + without_slot.size();
  if (free > members_.capacity()) members_.reserve(free + old / 16);
  members_.resize(free);
  for (const Member* member : without_slot | std::views::reverse) {
    while (old > 0 && members_[old - 1].position > member->position)
      members_[--free] = members_[--old];
    members_[--free] = *member;
  }
}

void MixedMembers::erase(Position position) {
  Member& member = members_[index_of(position)];
  assert(member.position == position && member.type != air);
  weight_ -= member.weight;
  member = {position};
  if (++left_ <= 64 + size()) return;
  left_ -= std::erase_if(members_, [](const Member& each) { return each.type == air; });
  members_.shrink_to_fit();
}

void MixedMembers::settle(Tick now) {
  const Tick ticks = now - std::exchange(since_, now);
  if (ticks == 0 || mode_ == Mode::nothing) return;
  for (Member& member : members_) member.moved += Wide{amount_of(member)} * ticks;
}

void MixedMembers::set_mode(Tick now, Mode mode) {
  settle(now);
  mode_ = mode;
}

Wide MixedMembers::share(Tick now, const flow::WaterLevel<Wide>& level,
                         std::vector<uint32_t>& fractions, bool& changed) {
  const Tick ticks = now - std::exchange(since_, now);
  const size_t first = fractions.size();
  const size_t boundary = index_of(boundary_);
  fractions.resize(first + members_.size());
  return flow::with_rounder(level, [&](const auto& round_down) {
    uint32_t* next = fractions.data() + first;
    Wide sum = 0;
    bool differs = mode_ != Mode::shared;
    for (uint32_t index = 0; Member & member : members_) {
      member.moved += Wide{amount_of(member, index < boundary)} * ticks;
      const auto weight = static_cast<Amount>(member.weight);
      const auto [whole, has_fraction] = round_down(weight, weight);
      differs |=
          (static_cast<Amount>(member.whole) != whole) | (member.has_fraction != has_fraction);
      member.whole = whole;
      member.has_fraction = has_fraction;
      sum += whole;
      *next = index++;
      next += has_fraction;
    }
    fractions.resize(next - fractions.data());
    changed |= differs;
    mode_ = Mode::shared;
    return sum;
  });
}

}  // namespace busbar
