#pragma once

namespace busbar {

// Several lambdas as one visitor of a variant.
template <typename... Cases>
struct Overloads : Cases... {
  using Cases::operator()...;
};

}  // namespace busbar
