#pragma once

// What the rules say that an edit makes of an arrangement, or nothing if they refuse it. The
// arrangement must begin at the origin.

#include <optional>

#include "tests/edits/workshop.hpp"

namespace busbar {

size_t count_links(const Arrangement& arrangement, Position end);

// Breaks all that reaches into the box.
Arrangement without(Arrangement arrangement, Box box);

std::optional<Arrangement> after(const Content& content, Arrangement arrangement,
                                 const SetLink& edit);
std::optional<Arrangement> after(const Arrangement& arrangement, const Move& edit);

}  // namespace busbar
