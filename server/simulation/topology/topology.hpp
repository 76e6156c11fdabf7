#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "common/position.hpp"
#include "server/simulation/topology/addition.hpp"

namespace busbar::topology {

// Small and dense, so that it can index an array. The id of a network that is gone is used again.
using NetworkId = uint32_t;

// Bit `index_of(face)` for each face.
using FaceSet = uint8_t;

// Each may be empty. They may read `size`, `root` and `mark_count` of the networks that they are
// given, and must not edit the topology.
struct Listeners {
  // After a network appears that was no part of another.
  std::function<void(NetworkId)> created;
  // Before a network loses its last block.
  std::function<void(NetworkId)> destroyed;
  // Before `other` becomes a part of `survivor`, the larger of the two.
  std::function<void(NetworkId survivor, NetworkId other)> merging;
  // After `other`, a new network, has come off `survivor`, the larger of the two.
  std::function<void(NetworkId survivor, NetworkId other)> split;
};

// Leads to a piece's network faster than a position does. It lasts until its section is edited.
enum class Anchor : uint32_t {};

// Blocks that are connected without leaving their section.
struct Piece {
  Position lowest;
  uint32_t size = 0;
  Anchor anchor{};
};

// What a removal would take from one network.
struct Loss {
  NetworkId network = 0;
  uint64_t removed = 0;
  std::vector<Position> cut_ends;  // Blocks that stay and are linked to one that goes, in order.
};

struct State;

// Blocks on a grid, links between neighbours, and the networks that they form.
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

  // Ordered by `lowest`.
  [[nodiscard]] std::vector<Piece> pieces(Position section) const;
  // Ordered by `network`.
  [[nodiscard]] std::vector<Loss> survey(std::span<const Selection> selections) const;

  // For tests: checks the whole structure, and returns its first fault or nothing.
  [[nodiscard]] std::string_view validate() const;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace busbar::topology
