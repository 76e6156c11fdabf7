#pragma once

// Every change that can be asked of a world. Names stay text until the edit is applied.

#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "server/simulation/batch.hpp"

namespace busbar {

// The numbers of both are those of the protocol.
enum class Shape : uint8_t { box, hollow, line, route };
enum class Mirror : uint8_t { none, x, z };

struct Place {
  Shape shape = Shape::box;
  Position from;
  Position to;
  std::string type;  // "air" breaks.
  std::vector<std::pair<std::string, std::string>> properties;
  bool replace = false;
  bool rebuild = false;  // Otherwise a block of the same type stays, and keeps its contents.
};

// It is turned first, from north to east, and then mirrored.
struct Turning {
  uint32_t quarter_turns = 0;
  Mirror mirror = Mirror::none;
};

struct Paste {
  std::string name;
  Position at;
  Turning turning;
  bool replace = false;
};

struct Move {
  Position from;
  Position to;
  Position destination;  // Of the lowest corner.
};

// Makes or cuts a long link.
struct SetLink {
  Position from;
  Position to;
  bool linked = true;
};

struct Revert {
  Purpose purpose = Purpose::undo;
};

// No player can have these names.
inline constexpr std::string_view everyone = "*";
inline constexpr std::string_view console_name = "(console)";

struct Rollback {
  std::string player;  // Or one of those two.
  int64_t seconds = 0;
  Position centre;
  std::optional<uint32_t> radius;
};

// These write a patch, and can be previewed.
using Build = std::variant<Place, Paste, Move, SetLink, Revert, Rollback>;

struct SetProperty {
  Position position;
  std::string property;
  std::string value;
};

struct Transfer {
  enum class Direction : uint8_t { insert, extract };

  Position position;
  Direction direction = Direction::insert;
  Wide amount = 0;
  std::string resource;  // May be empty where the block holds only one.
  bool simulate = false;
};

struct Copy {
  Position from;
  Position to;
  std::string name;
};

struct Scale {
  std::string type;
  Wide factor = unit;
};

struct ImportBlueprint {
  std::string name;
  Blueprint blueprint;
};

struct RemoveBlueprint {
  std::string name;
};

struct AddTrigger {
  std::string name;
  std::string text;
  std::string account;  // These two go into its `Authority`.
  bool guest = false;
};

struct RemoveTrigger {
  std::string name;
};

// Loads the chunks of one block, so that it can be read in this batch.
struct LoadBlock {
  Position position;
};

struct ChangeChunks {
  // A reset gives up damaged chunks, and loads those of them again that are pinned.
  enum class Action : uint8_t { load, pin, unpin, unpin_all, reset };

  Action action = Action::load;
  std::vector<ChunkPos> chunks;
};

struct SetOption {
  bool WorldOptions::* option = nullptr;
  bool value = false;
};

// An effect is the edit that a replay makes.
using Edit =
    std::variant<Build, SetProperty, Transfer, Copy, Scale, ImportBlueprint, RemoveBlueprint,
                 AddTrigger, RemoveTrigger, LoadBlock, ChangeChunks, SetOption, Drive, Effect>;

inline constexpr size_t max_skipped_named = 16;

struct Outcome {
  uint64_t blocks = 0;  // Changed, moved or copied.
  uint64_t links = 0;   // Made or cut.
  Amount moved = 0;
  uint64_t skipped = 0;
  std::vector<Position> skipped_at;  // The first few.
  bool incomplete = false;           // A rollback reached past what the history remembers.
};

struct Preview {
  Result<Outcome> outcome;  // What applying it would give.
  Placements placements;    // What it would write, if it got as far as to know.
  LongLinks links;          // Those that it would make, likewise.
};

}  // namespace busbar
