#pragma once

// What the rules say that an edit makes of a layout, or nothing if they refuse it. The layout must
// begin at the origin.

#include <optional>

#include "tests/edits/workshop.hpp"

namespace busbar {

size_t count_links(const Layout& layout, Position end);

// Breaks all that reaches into the box.
Layout without(Layout layout, Box box);

std::optional<Layout> after(const Content& content, Layout layout, const SetLink& edit);
std::optional<Layout> after(const Layout& layout, const Move& edit);

}  // namespace busbar
