#pragma once

#include <vector>

#include "server/simulation/state/mixed_members.hpp"

namespace busbar {

// Machines of one network that are alike in all that the solver sees, and so get the same share.
//
// Their levels move together, so one `Level` serves for all, and each member keeps only how far it
// is from that. Odd thousandths go to the members before some position. To add those up without
// visiting each member, the members lie in pages of a few hundred, each with an offset of its own.
class UniformMembers {
 public:
  struct Member {
    Position position;
    MachineId machine = 0;
    Amount value = 0;
  };

  // How the levels change in a tick.
  struct Rate {
    Amount each = 0;
    int8_t odd = 0;  // 1 or -1 more for the members before the boundary.
    Position boundary = before_all;

    friend bool operator==(const Rate&, const Rate&) = default;
  };

  struct Range {
    Amount lowest = INT64_MAX;
    Amount highest = INT64_MIN;

    [[nodiscard]] bool empty() const { return lowest > highest; }
    void add(Range other, Amount shift) {
      if (other.empty()) return;
      *this = {std::min(lowest, other.lowest + shift), std::max(highest, other.highest + shift)};
    }
  };

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] const Rate& rate() const { return rate_; }
  [[nodiscard]] Level progress(Position position) const;
  [[nodiscard]] Position position_at(size_t index) const;
  [[nodiscard]] size_t count_before(Position position) const;
  [[nodiscard]] std::optional<MachineId> first_from(Position first) const;
  // The sum of the members' `progress`.
  [[nodiscard]] Level total() const;

  // A storage joins with its level, which `progress` then follows. For any other machine only the
  // changes of its `progress` mean anything. This gives the progress at `now`.
  Wide insert(Tick now, Position position, MachineId machine, std::optional<Amount> level);
  void erase(Position position);
  void set_rate(Tick now, const Rate& rate);

  // The levels of the storages before the boundary, and of the others.
  [[nodiscard]] std::array<Range, 2> levels(Tick now) const;
  // Those whose level is outside `range`, in order, with that level as their value.
  [[nodiscard]] std::vector<Member> outside(Tick now, Range range) const;

  // Calls `visit(member)` for those from `first` on and before `end`.
  void for_each(Position first, Position end, const auto& visit) const {
    for (size_t page = page_of(first); page < pages_.size() && pages_[page].first < end; ++page) {
      for (const Member& member : pages_[page].members) {
        if (first <= member.position && member.position < end) visit(member);
      }
    }
  }

  // The same with `visit(position, rate)`, for how their levels change in a tick.
  void for_each_rate(Position first, Position end, const auto& visit) const {
    for_each(first, end, [&](const Member& member) {
      visit(member.position, rate_.each + (member.position < rate_.boundary ? rate_.odd : 0));
    });
  }

 private:
  struct Page {
    std::vector<Member> members;  // By position, and never empty.
    Amount offset = 0;
    Position first;
    mutable uint32_t members_before = 0;  // Unless `counted_` is false.
    mutable Range values;                 // Empty when it is out of date.
  };

  [[nodiscard]] size_t page_of(Position position) const;
  [[nodiscard]] static Range values_of(const Page& page);
  [[nodiscard]] Amount odd_since(Tick now) const { return rate_.odd * (now - since_); }
  void count_pages() const;
  void settle(Tick now);

  Wide common_ = 0;     // At `since_`.
  Wide distances_ = 0;  // The sum of how far each member is from that.
  SmallVector<Page, 1> pages_;
  Tick since_ = 0;
  Rate rate_;
  uint32_t size_ = 0;
  mutable bool counted_ = true;
};

}  // namespace busbar
