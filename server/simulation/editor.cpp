#include "server/simulation/editor.hpp"

#include <fmt/core.h>

namespace busbar {

Result<> check_trusted(const Editor& editor, std::string_view what) {
  if (editor.is_trusted()) return {};
  return fail(ErrorCode::not_allowed,
              fmt::format("only a backend or an admin may use {}", quote(what)));
}

Result<> check_reach(const Editor& editor, Position position) {
  TRY(check_inside_world(position));
  if (!editor.reach || encloses(*editor.reach, {position, position})) return {};
  return fail(ErrorCode::not_allowed, fmt::format("{} is outside your view", to_string(position)),
              position);
}

Result<> check_reach(const Editor& editor, Box box) {
  TRY(check_reach(editor, box.low));
  return check_reach(editor, box.high);
}

Result<> spend(Allowance& allowance, uint64_t blocks, std::optional<Position> place) {
  if (blocks > allowance.limit) {
    return fail(
        ErrorCode::too_large,
        fmt::format("an edit of {} blocks is over the limit of {}", blocks, allowance.limit),
        place);
  }
  if (allowance.spent + blocks > allowance.limit || allowance.searched >= allowance.limit) {
    return fail(ErrorCode::busy,
                fmt::format("you may change {} blocks in a tick; try again", allowance.limit),
                place);
  }
  allowance.spent += blocks;
  return {};
}

Result<> spend_more(Allowance& allowance, uint64_t paid, uint64_t blocks) {
  Allowance rest{allowance.limit, allowance.spent - paid};
  TRY(spend(rest, blocks, std::nullopt));
  allowance.spent = rest.spent;
  return {};
}

Result<> charge(Editor& editor, uint64_t work) {
  if (editor.is_trusted()) return {};
  if (!spend(editor.allowance, 0, std::nullopt))
    return fail(ErrorCode::busy, "you have asked for all that one tick allows; try again");
  editor.allowance.searched += work;
  return {};
}

}  // namespace busbar
