#pragma once

// Makes the messages of protocol.proto from plain values. A connection gives a request its number.

#include <cstdint>
#include <string>
#include <vector>

#include "busbar/v1/protocol.pb.h"
#include "common/amount.hpp"
#include "common/position.hpp"

namespace busbar::client {

// Both are text, as on the console: {"load", "2.5"}.
struct Property {
  std::string name;
  std::string value;
};

namespace edit {

// Fails where a block is in the way.
v1::Edit place(Position position, const std::string& type,
               const std::vector<Property>& properties = {});
v1::Edit replace(Position position, const std::string& type,
                 const std::vector<Property>& properties = {});
v1::Edit remove(Position position);
v1::Edit set(Position position, const Property& property);

struct Transfer {
  Amount amount = 0;
  std::string resource;  // May be empty where the block holds only one.
  bool simulate = false;
};
v1::Edit insert(Position position, const Transfer& transfer);
v1::Edit extract(Position position, const Transfer& transfer);

}  // namespace edit

namespace request {

v1::Request ping();
v1::Request say(const std::string& text);
// Without a name, the server's default world.
v1::Request join(const std::string& world = "");
v1::Request view(ChunkPos centre, uint32_t radius);
v1::Request edits(std::vector<v1::Edit> list);
// Without a name, all properties.
v1::Request block(Position position, const std::string& property = "");
v1::Request chunk(ChunkPos position);
v1::Request why(Position position);
v1::Request history(Position position, v1::HistoryQuery::Step step);

}  // namespace request
}  // namespace busbar::client
