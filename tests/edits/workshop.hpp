#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>
#include <ostream>
#include <set>

#include "server/simulation/chunks/digest.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/edit_grammar.hpp"
#include "server/simulation/edits/block_edits.hpp"
#include "server/simulation/state/link_ends.hpp"
#include "server/simulation/state/survey.hpp"
#include "tests/simulation/kit/inspected.hpp"
#include "tests/simulation/kit/sandbox.hpp"

namespace busbar {

// What stands where: each piece by its lowest corner, with its settings but not its contents.
struct Arrangement {
  std::map<Position, BlockSpec> pieces;
  std::set<LongLink> links;

  friend bool operator==(const Arrangement&, const Arrangement&) = default;
};

inline void PrintTo(const Arrangement& arrangement, std::ostream* out) {
  for (const auto& [corner, spec] : arrangement.pieces)
    *out << fmt::format("\n{}: type {}", to_string(corner), spec.block.type);
  for (const auto [a, b] : arrangement.links)
    *out << fmt::format("\n{} to {}", to_string(a), to_string(b));
}

// Positions count from the box's lowest corner.
inline Arrangement arrangement_of(const Inspected& world, Box box) {
  Arrangement arrangement;
  for_each_piece(survey(world, selections_of(box)), [&](Box piece, const BlockSpec& spec) {
    arrangement.pieces[piece.low - box.low] = spec;
  });
  for (const auto [a, b] : links_of(world, selections_of(box)))
    arrangement.links.insert({a - box.low, b - box.low});
  return arrangement;
}

inline const Editor console_editor{.trust = Trust::host};

inline Editor backend(std::string name) { return {std::move(name), Trust::backend}; }

inline Result<Outcome> try_edit(Inspected& world, Editor editor, std::string_view line) {
  Result<Outcome> outcome = world.apply(editor, TRY(parse_edit(line)));
  EXPECT_THAT(world.validate(), testing::IsEmpty()) << "after " << line;
  return outcome;
}

// A world in which players edit in the console's words.
struct Workshop : testing::Test {
  Workshop() { world->options.keep_loaded = true; }

  // The number of blocks changed. It must succeed.
  uint64_t run(std::string_view line, const Editor& editor = backend("ada")) {
    const Result<Outcome> outcome = try_edit(world, editor, line);
    EXPECT_TRUE(outcome) << line << ": " << outcome.error().message;
    return outcome ? outcome->blocks : 0;
  }

  // It must fail, and change nothing.
  Error refusal(std::string_view line, const Editor& editor = backend("ada")) {
    const uint64_t before = hash(world);
    const Result<Outcome> outcome = try_edit(world, editor, line);
    EXPECT_FALSE(outcome) << line;
    EXPECT_EQ(hash(world), before) << line;
    return outcome ? Error() : outcome.error();
  }

  [[nodiscard]] std::string type_at(Position position) const {
    return get(world, position, "block");
  }

  Inspected world{large_pack()};
  const Editor builder{
      "bob", Trust::builder, Box{{-16, min_y, -16}, {15, max_y, 15}}, {.limit = 100}};
};

MATCHER_P2(is_refused, code, position, "") {
  *result_listener << arg.message;
  return arg.code == code && arg.position == position;
}

}  // namespace busbar
