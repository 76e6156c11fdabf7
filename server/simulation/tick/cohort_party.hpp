#pragma once

#include "server/simulation/state/world.hpp"

namespace busbar {

// A cohort in one solve: the members of its party, or of one of the two parties of storages.
class CohortParty final : public flow::Members {
 public:
  // Brings the cohort up to date with the scales, and tells the solver what it offers.
  CohortParty(World& world, CohortId id, flow::PartyRole role, flow::Party& party);

  Rounded round_down(const flow::WaterLevel<Wide>& level) override;
  [[nodiscard]] Position fraction_at(size_t index) const override;
  [[nodiscard]] size_t fractions_before(Position position) const override;

  // Storages at different levels were offered as if none were near its bound. Any for which that
  // was wrong are now separated, and this tells whether the solve must be done again.
  bool separate_those_at_bounds(const flow::Party& party, Wide moved);

  // Makes the members move that much together, from this tick on. Of the two parties of storages,
  // call it for the one that moves, if either does.
  void set_flows(const flow::Party& party, Wide moved);

  [[nodiscard]] CohortId cohort() const { return id_; }

 private:
  [[nodiscard]] Cohort& state() const { return world_->islands.cohorts[id_]; }
  [[nodiscard]] std::span<const uint32_t> fraction_slots() const {
    return std::span(world_->islands.fractions).subspan(first_fraction_, rounded_.fractions);
  }
  [[nodiscard]] Position boundary_for(Wide moved) const;

  Rounded rounded_;
  World* world_;
  Amount limit_ = 0;  // These three are for each uniform member.
  Amount weight_ = 0;
  Amount headroom_ = INT64_MAX;  // The least that any can move, if that is below the limit.
  size_t first_fraction_ = 0;
  CohortId id_;
  bool giving_;
};

// For how many ticks after this one the levels of storages let their flows stay as they are.
Tick ticks_unaffected(const World& world, const Cohort& storages);

}  // namespace busbar
