#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/functional/function_ref.h>

#include "server/codec/view.hpp"

namespace busbar::net {

// The labels that viewers have been told, and so the sections in which each network shows.
// Sections go by their lowest corners.
class LabelIndex {
 public:
  using Sections = absl::flat_hash_map<Position, int>;  // With the number of labels in each.
  using Serials = absl::flat_hash_set<NetworkSerial>;

  struct Update {
    std::vector<Label> changed;        // One that is gone has the serial 0.
    std::vector<NetworkId> newcomers;  // They did not show in the section before.
  };

  // Whether a label, if it is still there, is sure to name the same network.
  using Holds = absl::FunctionRef<bool(const Label&)>;

  // Finds a section's labels afresh, as after its blocks have changed.
  Update reread(const Simulation& world, Position section, Holds holds);
  // Its blocks are as they were: looks up only the labels that name one of these networks.
  Update follow(const Simulation& world, Position section, const Serials& regrouped);
  void forget(ChunkPos chunk);

  // Null if it shows nowhere.
  [[nodiscard]] const Sections* showing(NetworkSerial serial) const;

 private:
  class Tally;

  absl::flat_hash_map<ChunkPos, absl::flat_hash_map<int32_t, std::vector<Label>>> labels_;
  absl::flat_hash_map<NetworkSerial, Sections> shown_in_;
};

}  // namespace busbar::net
