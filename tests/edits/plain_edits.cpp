#include "tests/edits/plain_edits.hpp"

#include <algorithm>

namespace busbar {
namespace {

// Null unless a conduit is there.
const BlockType* conduit_at(const Content& content, const Arrangement& arrangement,
                            Position position) {
  const auto piece = arrangement.pieces.find(position);
  if (piece == arrangement.pieces.end()) return nullptr;
  const BlockType& type = content.types[piece->second.block.type];
  return type.kind == Kind::conduit ? &type : nullptr;
}

bool may_link(const Content& content, const Arrangement& arrangement, LongLink link) {
  const BlockType* a = conduit_at(content, arrangement, link.a);
  const BlockType* b = conduit_at(content, arrangement, link.b);
  if (a == nullptr || b == nullptr || link.a == link.b) return false;
  const auto [x, y, z] = link.b - link.a;
  const int reach = std::min(a->reach, b->reach);
  return a->ports[0].resource == b->ports[0].resource && x * x + y * y + z * z <= reach * reach &&
         count_links(arrangement, link.a) < 16 && count_links(arrangement, link.b) < 16;
}

}  // namespace

size_t count_links(const Arrangement& arrangement, Position end) {
  return std::ranges::count_if(arrangement.links,
                               [&](LongLink link) { return link.a == end || link.b == end; });
}

Arrangement without(Arrangement arrangement, Box box) {
  std::erase_if(arrangement.pieces, [&](const auto& piece) {
    return meet(box_at(piece.first, piece.second.extent), box);
  });
  std::erase_if(arrangement.links, [&](LongLink link) {
    return !arrangement.pieces.contains(link.a) || !arrangement.pieces.contains(link.b);
  });
  return arrangement;
}

std::optional<Arrangement> after(const Content& content, Arrangement arrangement,
                                 const SetLink& edit) {
  const LongLink link = link_between(edit.from, edit.to);
  if (!edit.linked) {
    arrangement.links.erase(link);
  } else if (arrangement.links.contains(link) || may_link(content, arrangement, link)) {
    arrangement.links.insert(link);
  } else {
    return std::nullopt;
  }
  return arrangement;
}

std::optional<Arrangement> after(const Arrangement& arrangement, const Move& edit) {
  const Box box = box_between(edit.from, edit.to).value();
  const Arrangement staying = without(arrangement, box);
  const auto moves = [&](Position corner) { return !staying.pieces.contains(corner); };
  Position lowest = box.low;
  for (const auto& [corner, spec] : arrangement.pieces) {
    if (moves(corner)) lowest = lower_of(lowest, corner);
  }
  const Position offset = edit.destination - lowest;
  if (offset == Position()) return arrangement;

  Arrangement moved = staying;
  for (const auto& [corner, spec] : arrangement.pieces) {
    if (!moves(corner)) continue;
    if (without(staying, box_at(corner + offset, spec.extent)) != staying) return std::nullopt;
    moved.pieces[corner + offset] = spec;
  }
  for (const LongLink link : arrangement.links) {
    if (moves(link.a) && moves(link.b)) moved.links.insert(link + offset);
  }
  return moved;
}

}  // namespace busbar
