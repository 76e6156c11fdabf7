#pragma once

#include <ranges>
#include <vector>

#include "server/simulation/flow/members.hpp"
#include "server/simulation/state/machine.hpp"

namespace busbar {

inline constexpr Position before_all{INT32_MIN, 0, 0};
inline constexpr Position after_all{INT32_MAX, 0, 0};

// Producers or consumers of one network and one priority, whatever their paces. They lie in one
// flat array, so that sharing a shortage among them is a single pass that touches no `Machine`.
class MixedMembers {
 public:
  struct Member {
    Position position;
    MachineId machine = 0;
    Wide moved = 0;  // Up to `since_`.
    uint64_t weight : 40 = 0;
    uint64_t load : 20 = 0;
    uint64_t has_fraction : 1 = false;
    uint64_t whole : 40 = 0;   // Its share, rounded down.
    uint64_t type : 16 = air;  // Air marks one that has left.
    uint64_t contacts : 8 = 0;
  };
  static_assert(max_rate < Amount{1} << 40 && max_load + 1 < 1 << 20);

  // What the members move: nothing, their weights, or their shares.
  enum class Mode : uint8_t { nothing, in_full, shared };

  [[nodiscard]] size_t size() const { return members_.size() - left_; }
  [[nodiscard]] Mode mode() const { return mode_; }
  [[nodiscard]] Wide weight() const { return weight_; }
  [[nodiscard]] const std::vector<Member>& slots() const { return members_; }
  // What the member has moved, as a level. Only its changes mean anything.
  [[nodiscard]] Level progress(Position position, uint32_t hint) const {
    return progress_of(members_[index_of(position, hint)]);
  }
  // The hint is where it was before, which saves the search unless several have joined since.
  [[nodiscard]] uint32_t index_of(Position position, uint32_t hint) const {
    for (const uint32_t index : {hint, hint + 1}) {
      if (index < members_.size() && members_[index].position == position) return index;
    }
    return static_cast<uint32_t>(index_of(position));
  }

  // Calls `visit(position, rate)` for those from `first` on and before `end`.
  void for_each_rate(Position first, Position end, const auto& visit) const {
    const size_t last = index_of(end);
    const size_t boundary = index_of(boundary_);
    for (size_t index = index_of(first); index < last; ++index) {
      const Member& member = members_[index];
      if (member.type != air) visit(member.position, amount_of(member, index < boundary));
    }
  }

  // The newcomers must be in order, and have moved nothing. It calls
  // `on_joined(machine, progress)` for each.
  void insert(std::span<const Member> newcomers, const auto& on_joined) {
    merge(newcomers);
    for (const Member& member : newcomers) on_joined(member.machine, progress_of(member));
  }
  void erase(Position position);

  // Gives each member the weight `weight_of(member)`.
  void reweigh(Tick now, const auto& weight_of) {
    settle(now);
    Wide sum = 0;
    for (Member& member : members_) {
      if (member.type == air) continue;
      member.weight = weight_of(member);
      sum += member.weight;
    }
    weight_ = sum;
  }

  // The same for one member, with no pass over the others.
  void set_weight(Tick now, uint32_t index, Amount weight) {
    Member& member = members_[index];
    const Amount change = weight - static_cast<Amount>(member.weight);
    if (mode_ == Mode::in_full) member.moved -= Wide{change} * (now - since_);
    member.weight = weight;
    weight_ += change;
  }

  // Takes on the shares of that level, without odd thousandths, and appends the indices of the
  // slots with a fraction. It sets `changed` if any share differs from before.
  Wide share(Tick now, const flow::WaterLevel<Wide>& level, std::vector<uint32_t>& fractions,
             bool& changed);
  // Those with a fraction that lie before the boundary get a thousandth more. It follows `share`.
  Position exchange_boundary(Position boundary) { return std::exchange(boundary_, boundary); }
  void set_mode(Tick now, Mode mode);

 private:
  [[nodiscard]] Amount amount_of(const Member& member) const {
    return amount_of(member, member.position < boundary_);
  }
  [[nodiscard]] Amount amount_of(const Member& member, bool is_before_boundary) const {
    if (mode_ == Mode::shared)
      return static_cast<Amount>(member.whole + (member.has_fraction & is_before_boundary));
    return mode_ == Mode::in_full ? static_cast<Amount>(member.weight) : 0;
  }
  [[nodiscard]] Level progress_of(const Member& member) const {
    return {member.moved, amount_of(member), since_};
  }
  [[nodiscard]] size_t index_of(Position position) const;
  void merge(std::span<const Member> newcomers);
  void settle(Tick now);

  Wide weight_ = 0;
  std::vector<Member> members_;  // By position.
  Tick since_ = 0;
  uint32_t left_ = 0;  // Their slots stay for a while, since most come back at once.
  Position boundary_ = before_all;
  Mode mode_ = Mode::nothing;
};

}  // namespace busbar
