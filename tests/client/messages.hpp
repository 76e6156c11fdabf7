#pragma once

// Server messages for tests, in a small world whose types are these.

#include <initializer_list>
#include <utility>
#include <vector>

#include "common/wire.hpp"

namespace busbar::client {

inline constexpr Block wire{.type = 1};
inline constexpr Block cable{.type = 2};
inline constexpr Block battery{.type = 3};
inline constexpr Block lamp{.type = 4};
inline constexpr Block silo{.type = 5};  // 2x2x1.
inline constexpr Block pole{.type = 6};
inline constexpr Block vent{.type = 7};

inline void add_type(v1::Content& content, const std::string& name, v1::BlockType::Kind kind,
                     v1::BlockType::Port::Use use, uint32_t resource = 0) {
  v1::BlockType& type = *content.add_types();
  type.set_name(name);
  type.set_kind(kind);
  v1::BlockType::Port& port = *type.add_ports();
  port.set_use(use);
  port.set_resource(resource);
  port.set_rate(5 * unit);
}

inline v1::ServerMessage joined() {
  using Type = v1::BlockType;
  v1::ServerMessage message;
  message.mutable_reply()->mutable_joined()->set_world("world");
  v1::Content& content = *message.mutable_reply()->mutable_joined()->mutable_content();
  content.add_resources()->set_name("energy");
  content.add_types()->set_name("air");
  add_type(content, "wire", Type::KIND_CONDUIT, Type::Port::USE_CONDUCTS);
  add_type(content, "cable", Type::KIND_CONDUIT, Type::Port::USE_CONDUCTS);
  add_type(content, "battery", Type::KIND_STORAGE, Type::Port::USE_STORES);
  add_type(content, "lamp", Type::KIND_CONSUMER, Type::Port::USE_CONSUMES);
  add_type(content, "silo", Type::KIND_STORAGE, Type::Port::USE_STORES);
  encode(Position{2, 2, 1}, *content.mutable_types(silo.type)->mutable_size());
  add_type(content, "pole", Type::KIND_CONDUIT, Type::Port::USE_CONDUCTS);
  content.mutable_types(pole.type)->set_reach(9);
  content.mutable_types(pole.type)->set_covers(1);
  add_type(content, "steam:vent", Type::KIND_CONSUMER, Type::Port::USE_CONSUMES);
  content.mutable_types(vent.type)->set_surplus(true);
  return message;
}

// A change to one chunk, which can be sent as a delta or as a snapshot.
class Change {
 public:
  explicit Change(ChunkPos position = {}, Tick tick = 0) {
    content_.set_tick(tick);
    encode(position, *chunk().mutable_position());
  }

  Change& block(Position at, Block block) {
    v1::Section::Change& change = *section(at).add_changes();
    change.set_index(index_in_section(at));
    encode(block, *change.mutable_block());
    return *this;
  }

  // One with a face that leads one way.
  Change& diode(Position at, Face face, FaceMode mode) {
    Block conduit = wire;
    conduit.set_mode(face, mode);
    v1::Section::Change& change = *section(at).add_changes();
    change.set_index(index_in_section(at));
    encode_conduit(conduit, *change.mutable_block());
    return *this;
  }

  Change& links(Position at, const std::vector<Position>& far_ends) {
    v1::LinkedConduit& conduit = *chunk().add_links();
    encode(at, *conduit.mutable_position());
    for (const Position far_end : far_ends) encode(far_end, *conduit.add_far_ends());
    return *this;
  }

  // Replaces all blocks of the section around `at`.
  Change& runs(Position at, std::initializer_list<std::pair<Block, uint32_t>> runs) {
    v1::Section::Blocks& blocks = *section(at).mutable_blocks();
    for (const auto& [block, count] : runs) {
      blocks.add_runs(blocks.palette_size());
      blocks.add_runs(count);
      encode(block, *blocks.add_palette());
    }
    return *this;
  }

  Change& label(Position at, uint64_t network) {
    section(at).mutable_labels()->add_indices(index_in_section(at));
    section(at).mutable_labels()->add_networks(network);
    return *this;
  }

  Change& no_labels(Position at) {
    section(at).mutable_labels();
    return *this;
  }

  Change& network(uint64_t id, uint64_t size, Level pool = {}, Block of = wire) {
    v1::Network& network = *content_.add_networks();
    network.set_id(id);
    network.set_type(of.type);
    network.set_size(size);
    encode(pool, *network.mutable_pool());
    return *this;
  }

  // Of the last network.
  Change& demand(Wide asked, Wide unmet) {
    v1::Network& network = *content_.mutable_networks()->rbegin();
    encode(asked, *network.mutable_demand());
    encode(unmet, *network.mutable_unmet());
    return *this;
  }

  Change& machine(Position at, Level stored = {}) {
    v1::Machine& machine = *chunk().add_machines();
    encode(at, *machine.mutable_position());
    encode(stored, *machine.add_ports()->mutable_stored());
    return *this;
  }

  // Makes the last machine a large one.
  Change& body(Position low, Position high) {
    v1::Box& box = *chunk().mutable_machines()->rbegin()->mutable_body();
    encode(low, *box.mutable_low());
    encode(high, *box.mutable_high());
    return *this;
  }

  v1::Section& section(Position at) {
    for (v1::Section& section : *chunk().mutable_sections()) {
      if (section.y() == at.y >> 4) return section;
    }
    v1::Section& added = *chunk().add_sections();
    added.set_y(at.y >> 4);
    return added;
  }

  [[nodiscard]] v1::ServerMessage snapshot() const {
    v1::ServerMessage message;
    *message.mutable_snapshot() = content_;
    return message;
  }

  [[nodiscard]] v1::ServerMessage delta() const {
    v1::ServerMessage message;
    message.mutable_delta()->set_tick(content_.tick());
    *message.mutable_delta()->add_chunks() = content_.chunk();
    *message.mutable_delta()->mutable_networks() = content_.networks();
    return message;
  }

 private:
  v1::Chunk& chunk() { return *content_.mutable_chunk(); }

  v1::Snapshot content_;
};

}  // namespace busbar::client
