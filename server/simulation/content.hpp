#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/amount.hpp"
#include "common/block.hpp"
#include "common/error.hpp"
#include "common/optional_amount.hpp"
#include "server/simulation/box.hpp"

namespace busbar {

// An index into the content's resources.
using ResourceId = uint16_t;

struct Resource {
  std::string name;
  std::string unit;

  friend bool operator==(const Resource&, const Resource&) = default;
};

// The numbers of both are those of the protocol and the save format.
enum class Kind : uint8_t { inert, conduit, producer, consumer, converter, storage };
enum class Use : uint8_t { conducts = 1, consumes, produces, stores };

constexpr bool is_machine(Kind kind) { return kind != Kind::inert && kind != Kind::conduit; }

// One resource that a block type handles in one way.
struct PortType {
  Use use = Use::conducts;
  ResourceId resource = 0;
  Amount rate = 0;
  Amount capacity = 0;            // A conduit's buffer or a storage's capacity.
  OptionalAmount discharge_rate;  // Of a storage that gives at another rate than it takes.

  friend bool operator==(const PortType&, const PortType&) = default;
};

struct BlockType {
  std::string name;
  Kind kind = Kind::inert;
  std::vector<PortType> ports;  // Inputs come before outputs.
  int16_t priority = 0;
  Extent size;           // When it faces north or south.
  bool missing = false;  // A save has it and the pack does not: it is kept, inert.
  bool surplus = false;  // A consumer that takes only what is left over.
  uint8_t covers = 0;    // A conduit with more than 0 is a pole.
  uint16_t reach = 0;    // How long a conduit's long links may be.
  uint16_t tank = 1;     // How many paces a converter's tanks hold.
  std::vector<std::string> aliases;

  friend bool operator==(const BlockType&, const BlockType&) = default;
};

inline constexpr int max_priority = 1000;
inline constexpr int max_covers = 32;
inline constexpr int max_tank = 1000;
inline constexpr Amount max_rate = 1'000'000'000 * unit;
inline constexpr Amount max_buffer = 10'000'000 * unit;
inline constexpr Amount max_capacity = 1'000'000'000'000'000 * unit;

inline constexpr size_t max_resources = 1024;
inline constexpr size_t max_types = 16384;
inline constexpr size_t max_aliases = 16;

// Names are in lower case.
struct Content {
  std::vector<Resource> resources;
  std::vector<BlockType> types{{.name = "air"}};
  bool direct_contacts = true;  // Otherwise machines have contacts only with conduits.

  friend bool operator==(const Content&, const Content&) = default;
};

// All match in any letter case, and a type answers to its aliases too.
std::optional<TypeId> type_named(const Content& content, std::string_view name);
Result<TypeId> find_type(const Content& content, std::string_view name);
Result<ResourceId> find_resource(const Content& content, std::string_view name);

// The ports are sorted by use.
Result<Kind> kind_of(const std::vector<PortType>& ports);

// Fails if it has a size, a reach or the like that its kind cannot have.
Result<> check_keys_fit_kind(const BlockType& type);

std::optional<size_t> find_port(const BlockType& type, Use use, ResourceId resource);

// The resource that is named, if the type handles it, or else its only one.
Result<ResourceId> choose_resource(const Content& content, const BlockType& type,
                                   std::string_view name);

// Only such a storage can have a capacity and rates of its own.
inline bool is_simple_storage(const BlockType& type) {
  return type.kind == Kind::storage && type.ports.size() == 1;
}

// Whether both are conduits, and of one resource.
inline bool conduct_alike(const BlockType& a, const BlockType& b) {
  return a.kind == Kind::conduit && b.kind == Kind::conduit &&
         a.ports[0].resource == b.ports[0].resource;
}

// Whether the levels of its ports are contents, and not totals.
constexpr bool holds_amounts(Kind kind) { return kind == Kind::converter || kind == Kind::storage; }

constexpr bool counts_amounts(Kind kind) {
  return kind == Kind::producer || kind == Kind::consumer;
}

// Reads the TOML of docs/content.md. `file` is the name that errors give.
Result<Content> parse_content(std::string_view toml, std::string_view file);

Content default_content();

}  // namespace busbar
