#pragma once

// Makes the messages of protocol.proto from plain values. A connection gives a request its number.

#include <cstdint>
#include <optional>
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

// Both ends belong to it.
struct Area {
  Position from;
  Position to;
  v1::Area::Shape shape = v1::Area::SHAPE_BOX;
};
// `place`, `replace` and `remove` for an area.
v1::Edit fill(const Area& area, const std::string& type,
              const std::vector<Property>& properties = {});
v1::Edit overwrite(const Area& area, const std::string& type,
                   const std::vector<Property>& properties = {});
v1::Edit clear(const Area& area);

// `replace` and `overwrite` let a block of the same type keep its contents and its long links.
// This makes any edit that places build anew: rebuild(place(position, "battery")).
v1::Edit rebuild(v1::Edit placing);

// Makes or cuts a long link between two conduits.
v1::Edit link(Position from, Position to);
v1::Edit unlink(Position from, Position to);

// Carries a box, with all that its blocks hold, to a new lowest corner.
v1::Edit move(Position from, Position to, Position destination);

struct Transfer {
  Amount amount = 0;
  std::string resource;  // May be empty where the block holds only one.
  bool simulate = false;
};
v1::Edit insert(Position position, const Transfer& transfer);
v1::Edit extract(Position position, const Transfer& transfer);
// In thousandths, from 0 to 1000.
v1::Edit scale(const std::string& type, uint32_t factor);

struct PasteOptions {
  uint32_t quarter_turns = 0;  // From north to east, before the mirror.
  v1::Edit::Paste::Mirror mirror = v1::Edit::Paste::MIRROR_NONE;
  bool replace = false;
};
v1::Edit copy(Position from, Position to, const std::string& name);
v1::Edit paste(const std::string& name, Position lowest_corner, const PasteOptions& options = {});
v1::Edit import_blueprint(const std::string& name, const std::string& text);
v1::Edit remove_blueprint(const std::string& name);

struct Vicinity {
  Position centre;
  uint32_t radius = 0;
};
v1::Edit undo();
v1::Edit redo();
// The player may be "*" for everyone, or "(console)".
v1::Edit rollback(const std::string& player, uint32_t seconds,
                  const std::optional<Vicinity>& within = std::nullopt);

// The text is as on the console: "when 1 0 0 fill < 0.2 do set 0 0 0 enabled true".
v1::Edit add_trigger(const std::string& name, const std::string& text);
v1::Edit remove_trigger(const std::string& name);

// One figure of one machine. The value -1 gives it its type's own figure back.
struct Input {
  Position position;
  v1::Drive::Figure figure = v1::Drive::FIGURE_PACE;
  Amount value = 0;
};
// These three are for backends and admins.
v1::Edit drive(const std::vector<Input>& inputs);
v1::Edit pin(const std::vector<ChunkPos>& chunks);
v1::Edit unpin(const std::vector<ChunkPos>& chunks);

}  // namespace edit

// An event passes if it has one of the names, or if there are none.
namespace filter {

v1::Subscribe::Filter world(const std::vector<std::string>& names = {});
v1::Subscribe::Filter block(Position position, const std::vector<std::string>& names = {});
v1::Subscribe::Filter network(Position conduit, const std::vector<std::string>& names = {});

}  // namespace filter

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
v1::Request bottlenecks(uint32_t count = 0);
v1::Request worlds();
v1::Request preview(v1::Edit edit);
// Who changed the block, and when.
v1::Request changes(Position position);
// With a name, that one with its text.
v1::Request blueprints(const std::string& name = "");
v1::Request triggers();
// Replaces the earlier filters.
v1::Request subscribe(const std::vector<v1::Subscribe::Filter>& filters);
// The same, and the client also gets `Flows`. It and `step` are for backends and admins.
v1::Request subscribe_to_flows(const std::vector<v1::Subscribe::Filter>& filters = {});
// Runs a frozen clock up to that tick.
v1::Request step(Tick until);
// A line of the console, for admins.
v1::Request command(const std::string& line);

}  // namespace request
}  // namespace busbar::client
