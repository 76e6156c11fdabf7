#include "tests/edits/plain_edits.hpp"

#include <algorithm>

namespace busbar {
namespace {

// Null unless a conduit is there.
const BlockType* conduit_at(const Content& content, const Layout& layout, Position position) {
  const auto piece = layout.pieces.find(position);
  if (piece == layout.pieces.end()) return nullptr;
  const BlockType& type = content.types[piece->second.block.type];
  return type.kind == Kind::conduit ? &type : nullptr;
}

bool may_link(const Content& content, const Layout& layout, LongLink link) {
  const BlockType* a = conduit_at(content, layout, link.a);
  const BlockType* b = conduit_at(content, layout, link.b);
  if (a == nullptr || b == nullptr || link.a == link.b) return false;
  const auto [x, y, z] = link.b - link.a;
  const int reach = std::min(a->reach, b->reach);
  return a->ports[0].resource == b->ports[0].resource && x * x + y * y + z * z <= reach * reach &&
         count_links(layout, link.a) < 16 && count_links(layout, link.b) < 16;
}

}  // namespace

size_t count_links(const Layout& layout, Position end) {
  return std::ranges::count_if(layout.links,
                               [&](LongLink link) { return link.a == end || link.b == end; });
}

Layout without(Layout layout, Box box) {
  std::erase_if(layout.pieces, [&](const auto& piece) {
    return meet(box_at(piece.first, piece.second.extent), box);
  });
  std::erase_if(layout.links, [&](LongLink link) {
    return !layout.pieces.contains(link.a) || !layout.pieces.contains(link.b);
  });
  return layout;
}

std::optional<Layout> after(const Content& content, Layout layout, const SetLink& edit) {
  const LongLink link = link_between(edit.from, edit.to);
  if (!edit.linked) {
    layout.links.erase(link);
  } else if (layout.links.contains(link) || may_link(content, layout, link)) {
    layout.links.insert(link);
  } else {
    return std::nullopt;
  }
  return layout;
}

std::optional<Layout> after(const Layout& layout, const Move& edit) {
  const Box box = box_between(edit.from, edit.to).value();
  const Layout staying = without(layout, box);
  const auto moves = [&](Position corner) { return !staying.pieces.contains(corner); };
  Position lowest = box.low;
  for (const auto& [corner, spec] : layout.pieces) {
    if (moves(corner)) lowest = lower_of(lowest, corner);
  }
  const Position offset = edit.destination - lowest;
  if (offset == Position()) return layout;

  Layout moved = staying;
  for (const auto& [corner, spec] : layout.pieces) {
    if (!moves(corner)) continue;
    if (without(staying, box_at(corner + offset, spec.extent)) != staying) return std::nullopt;
    moved.pieces[corner + offset] = spec;
  }
  for (const LongLink link : layout.links) {
    if (moves(link.a) && moves(link.b)) moved.links.insert(link + offset);
  }
  return moved;
}

}  // namespace busbar
