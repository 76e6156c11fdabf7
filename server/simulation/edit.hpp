#pragma once

// What the console, a client or a trigger can ask of a world's blocks. Names stay text until it
// runs.

#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "server/simulation/edits/adjusting.hpp"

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

struct Revert {
  Purpose purpose = Purpose::undo;
};

struct Rollback {
  std::string player;
  int64_t seconds = 0;
  Position centre;
  std::optional<uint32_t> radius;
};

// These write a patch, and can be previewed.
using Build = std::variant<Place, Paste, Revert, Rollback>;

struct SetProperty {
  Position position;
  std::string property;
  std::string value;
};

struct Move {
  Position position;
  Transfer::Direction direction = Transfer::Direction::insert;
  Wide amount = 0;
  std::string resource;
  bool simulate = false;
};

struct Copy {
  Position from;
  Position to;
  std::string name;
};

using Edit = std::variant<Build, SetProperty, Move, Copy>;

}  // namespace busbar
