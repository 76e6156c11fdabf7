#pragma once

#include <variant>

#include "server/simulation/state/uniform_members.hpp"

namespace busbar {

using CohortId = uint32_t;

// Stands for the load of a machine that has a pace of its own. Such machines are never uniform.
inline constexpr int32_t own_pace = max_load + 1;

// What the members of a cohort have in common.
struct CohortKey {
  Kind kind = Kind::inert;  // Inert in a free slot.
  bool large = false;       // They are machines of several blocks.
  bool surplus = false;     // They take only what is left over.
  int16_t priority = 0;
  // Only uniform members agree in the rest. For mixed ones, the type is air.
  TypeId type = air;
  uint8_t contacts_in = 0;
  uint8_t contacts_out = 0;
  int32_t load = 0;

  friend auto operator<=>(const CohortKey&, const CohortKey&) = default;
};

// A mixed member's new pace of its own, with all that its cohort needs to take that on.
struct PaceChange {
  MachineId machine = no_machine;  // None once it has left the cohort.
  uint32_t member_hint = 0;
  Amount solved = 0;  // The pace in the cohort's last solve.
  Amount pace = 0;
};

// Producers, consumers or storages whose only contacts that count are with one network. The solver
// sees a cohort as one party, or as two if it is of storages.
struct Cohort {
  Wide worked = 0;          // What its members add to the ledger in each tick.
  Wide paces = 0;           // The sum of those of mixed members, before what `repaced` lists.
  Amount contact_rate = 0;  // That of its network's conduits.
  CohortKey key;
  NetworkId network = 0;
  uint64_t types = 0;     // Bit `type % 64` is set for each type that it has had.
  uint32_t noted_in = 0;  // The serial of the last change set that lists it.
  uint32_t joins = 0;     // Since mixed members were last searched for many that are alike.
  Position
      first_changed;  // While it is listed, those from here and before `end_of_changed` changed.
  Position end_of_changed;
  bool rescaled = false;  // The scale of one of its types has changed since its last solve.
  std::vector<PaceChange> repaced;  // Since its last solve.
  std::variant<MixedMembers, UniformMembers> members;

  [[nodiscard]] size_t size() const {
    return std::visit([](const auto& each) { return each.size(); }, members);
  }

  // Whether `repaced` lists that member, which it then does at the member's `repaced_hint`.
  [[nodiscard]] bool has_repaced(MachineId id, const Machine& member) const {
    return member.repaced_hint < repaced.size() && repaced[member.repaced_hint].machine == id;
  }

  [[nodiscard]] Level progress(Position position, uint32_t hint = 0) const {
    if (const auto* mixed = std::get_if<MixedMembers>(&members))
      return mixed->progress(position, hint);
    return std::get<UniformMembers>(members).progress(position);
  }

  // It must not be empty.
  [[nodiscard]] Position first_position() const {
    if (const auto* uniform = std::get_if<UniformMembers>(&members)) return uniform->position_at(0);
    const auto is_there = [](const MixedMembers::Member& member) { return member.type != air; };
    return std::ranges::find_if(std::get<MixedMembers>(members).slots(), is_there)->position;
  }

  // The first member at that position or after it.
  [[nodiscard]] std::optional<MachineId> first_from(Position first) const {
    if (const auto* uniform = std::get_if<UniformMembers>(&members))
      return uniform->first_from(first);
    const auto& slots = std::get<MixedMembers>(members).slots();
    auto slot = std::ranges::lower_bound(slots, first, {}, &MixedMembers::Member::position);
    while (slot != slots.end() && slot->type == air) ++slot;
    return slot != slots.end() ? std::optional(slot->machine) : std::nullopt;
  }

  // Calls `visit(position, machine)` for those from `first` on and before `end`.
  void for_each(const auto& visit, Position first = before_all, Position end = after_all) const {
    if (const auto* uniform = std::get_if<UniformMembers>(&members)) {
      return uniform->for_each(first, end,
                               [&](const auto& member) { visit(member.position, member.machine); });
    }
    const auto& slots = std::get<MixedMembers>(members).slots();
    for (auto slot = std::ranges::lower_bound(slots, first, {}, &MixedMembers::Member::position);
         slot != slots.end() && slot->position < end; ++slot) {
      if (slot->type != air) visit(slot->position, slot->machine);
    }
  }
};

}  // namespace busbar
