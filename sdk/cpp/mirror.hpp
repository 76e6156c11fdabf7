#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "busbar/v1/protocol.pb.h"
#include "common/amount.hpp"
#include "common/block.hpp"
#include "common/error.hpp"
#include "common/position.hpp"

namespace busbar::client {

// The fields of these two are explained in world.proto. `level.at(tick)` gives a level's value.
struct Network {
  uint64_t id = 0;
  TypeId type = air;
  uint64_t size = 0;
  Position root;
  Level pool;
  Wide supply = 0;
  Wide demand = 0;
  Wide flow = 0;
  Wide unmet = 0;
};

struct Machine {
  struct Port {
    Amount flow = 0;
    Amount capacity = 0;
    Level stored;
  };
  Position low;  // The corners of its body. They are the same for a machine of one block.
  Position high;
  std::vector<Port> ports;  // One for each port of its type.
  Amount efficiency = 0;
  Amount load = 0;
  int32_t priority = 0;
  Level total;
  std::optional<Level> budget;
  // Its own figures, where they take the place of its type's.
  std::optional<Amount> pace;
  std::optional<Amount> charge_rate;
  std::optional<Amount> discharge_rate;
};

// One line for people to read about each thing that differs. Empty if nothing does.
using Differences = std::vector<std::string>;

struct MirrorState;

// An exact copy of the chunks in a client's view, made from the server's messages. It does no I/O.
class Mirror {
 public:
  Mirror();
  Mirror(Mirror&&) noexcept;
  Mirror& operator=(Mirror&&) noexcept;
  ~Mirror();

  // Takes every message of a connection, in order. After one that makes no sense the mirror is
  // safe to use, but not exact until the next join.
  Result<> apply(const v1::ServerMessage& message);

  // Both are empty before a join. The type of each block and network is one of the content's.
  [[nodiscard]] const std::string& world() const;
  [[nodiscard]] const v1::Content& content() const;

  // The latest tick that the server has mentioned.
  [[nodiscard]] Tick tick() const;
  [[nodiscard]] bool frozen() const;

  // Outside the view there is only air.
  [[nodiscard]] Block block_at(Position position) const;
  // Any block of a large machine gives the whole.
  [[nodiscard]] std::optional<Machine> machine_at(Position position) const;
  [[nodiscard]] std::optional<Network> network_at(Position position) const;
  // The far ends of a conduit's long links, in order. They may be out of view.
  [[nodiscard]] std::vector<Position> links_at(Position position) const;

  [[nodiscard]] bool has_chunk(ChunkPos chunk) const;
  // In the order of their positions.
  [[nodiscard]] std::vector<ChunkPos> chunks() const;
  // All but air.
  [[nodiscard]] std::vector<std::pair<Position, Block>> blocks_in(ChunkPos chunk) const;
  // Those with a conduit in view, in the order of their roots.
  [[nodiscard]] std::vector<Network> networks() const;

  // With the answer to a ChunkQuery, before any later message is applied.
  [[nodiscard]] Differences compare(const v1::Snapshot& fresh) const;
  // With another client's mirror of the same view. Its network ids need not be the same.
  [[nodiscard]] Differences compare(const Mirror& other) const;

 private:
  std::unique_ptr<MirrorState> state_;
};

}  // namespace busbar::client
