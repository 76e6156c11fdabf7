#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "tests/simulation/oracles.hpp"
#include "tests/simulation/plain_grid.hpp"

namespace busbar {

// The coming tick as one problem, built from the blocks alone. Unlike the server's, it gives each
// party a node of its own and lists each contact by itself.
class TickModel {
 public:
  TickModel(const Inspected& world, Box arena);

  [[nodiscard]] bool agrees_with_exact_solver() const;
  // Counts the rules that have a say in this tick.
  void take_census(Census& census) const;
  // Once the world has run that tick.
  [[nodiscard]] Faults compare() const;

 private:
  // One port of a machine in the coming tick.
  struct Forecast {
    Amount pace = 0;
    Wide level = 0;      // After its converter has run.
    Wide available = 0;  // What its budget or its tank lets it move.
    std::optional<size_t> giving;
    std::optional<size_t> taking;
  };

  // What a network should tell of the tick.
  struct Figures {
    Wide supply = 0;
    Wide demand = 0;
    Wide unmet = 0;
  };

  [[nodiscard]] bool is_conduit(Terminal terminal) const;
  // The lowest block of a conduit's network, or a machine's own position.
  [[nodiscard]] Position owner_of(Terminal terminal) const;
  [[nodiscard]] flow::NodeIndex node_of(Terminal terminal, bool giving) const;
  [[nodiscard]] Wide moved(std::optional<size_t> party) const;

  void add_pools();
  [[nodiscard]] bool feeds_itself(Position converter) const;
  void add_machine(Position position);
  void run_converter(Position position, std::vector<Forecast>& ports);
  void add_contacts();

  [[nodiscard]] std::map<Position, Figures> figures_of_networks() const;
  [[nodiscard]] Amount efficiency_of(Position position) const;
  void compare_networks(Faults& faults) const;
  void compare_machine(Position position, Faults& faults) const;

  const Inspected& world_;
  std::vector<PlainContact> contacts_;
  std::map<Position, Position> networks_;      // For each conduit, its network's lowest block.
  std::map<Position, flow::NodeIndex> pools_;  // By that block.
  std::map<Position, std::vector<Forecast>> machines_;
  std::map<Position, Amount> conversions_;  // Their efficiencies.
  std::set<Position> standing_still_;       // The converters that feed themselves.
  flow::Problem problem_;
  flow::Solution solution_;
};

}  // namespace busbar
