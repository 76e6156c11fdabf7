#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "server/simulation/topology/changes.hpp"

namespace busbar::topology {

struct State;

// Blocks on a grid, links between them, and the networks that they form.
class Topology {
 public:
  explicit Topology(Listeners listeners = {});
  ~Topology();

  // The place must be empty, and each linked neighbour present.
  void add(Position position, FaceSet links);
  void add(std::span<const Addition> additions);
  // The blocks must be present. No brick is named twice in one call.
  void remove(Position position);
  void remove(std::span<const Selection> selections);
  // Both blocks must be present. Repeating either changes nothing.
  void link(Position position, Face face);
  void cut(Position position, Face face);
  // The same for a long link, between any two blocks. It goes when either is removed.
  void link(Position a, Position b);
  void cut(Position a, Position b);

  [[nodiscard]] std::optional<NetworkId> network_at(Position position) const;
  [[nodiscard]] NetworkId network_at(Anchor anchor) const;
  [[nodiscard]] uint64_t size(NetworkId network) const;
  // A merge keeps one of the two roots, and a split leaves the root with its part.
  [[nodiscard]] Position root(NetworkId network) const;

  // Marked blocks can be listed at a cost that follows their number, not the network's size.
  void set_mark(Position position, bool marked);
  [[nodiscard]] uint64_t mark_count(NetworkId network) const;
  // Appends to `marks`, in no particular order.
  void list_marks(NetworkId network, std::vector<Position>& marks) const;

  // Ordered by `lowest`. Long links join no pieces.
  [[nodiscard]] std::vector<Piece> pieces(Position section) const;
  // Ordered by `network`.
  [[nodiscard]] std::vector<Loss> survey(std::span<const Selection> selections) const;

  // For tests: checks the whole structure, and returns its first fault or nothing.
  [[nodiscard]] std::string_view validate() const;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace busbar::topology
