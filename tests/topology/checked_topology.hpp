#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "server/simulation/topology/topology.hpp"
#include "tests/baseline/networks.hpp"

namespace busbar::topology {

using baseline::Wire;

// Applies each edit to both a topology and the baseline, and fails the test where they disagree or
// the listeners' story has a gap.
class CheckedTopology {
 public:
  CheckedTopology();

  void add(Wire wire);
  // A link between two new wires is given from both of its ends.
  void add(std::span<const Wire> wires, const std::set<Position>& marks);
  void remove(Position position);
  void remove(const std::set<Position>& positions);
  void link(Position position, Face face);
  void cut(Position position, Face face);
  void link(Position a, Position b);
  void cut(Position a, Position b);
  void set_mark(Position position, bool marked);

  // Compares everything that can be asked.
  void check() const;

  [[nodiscard]] const std::set<Position>& blocks() const { return blocks_; }
  [[nodiscard]] const baseline::Networks& expected() const { return baseline_; }

 private:
  Listeners listeners();
  void on_split(NetworkId survivor, NetworkId other);
  void begin_edit();
  void end_edit();
  // `far` is a face, or the far end of a long link.
  void link_to(Position position, auto far, Position other);
  void cut_from(Position position, auto far);
  [[nodiscard]] std::set<Position> linked_to(Position position) const;
  void check_survey(const std::set<Position>& positions, std::span<const Selection> bricks) const;
  void check_networks() const;
  void check_pieces() const;

  Topology topology_;
  baseline::Networks baseline_;
  std::set<Position> blocks_;
  std::set<Position> marks_;

  std::map<NetworkId, Position> roots_;  // Of the networks that the listeners have announced.
  std::set<Position> old_roots_;         // Those from before this edit that no merge has retired.
  int events_ = 0;                       // In this edit.
};

}  // namespace busbar::topology
