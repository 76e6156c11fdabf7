#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "common/error.hpp"
#include "common/position.hpp"
#include "common/text.hpp"

namespace busbar::terminal {

// The words of a command line, taken from the left. `what` names a word in an error. Words come
// out printable, because bad UTF-8 in a request would end the connection.
class Arguments {
 public:
  // A line that starts with # has none.
  explicit Arguments(std::string_view line);

  [[nodiscard]] bool empty() const { return rest_.empty(); }

  // Takes the next word if it is that one, in any letter case.
  bool take(std::string_view wanted);
  Result<std::string> word(std::string_view what);
  // In lower case, for the names of properties and resources.
  Result<std::string> name(std::string_view what);
  // The index of the item that the word names.
  template <typename Items, typename NameOf = std::identity>
  Result<size_t> choice(std::string_view what, const Items& items, NameOf name_of = {}) {
    const std::string chosen = TRY(word(what));
    return find_name(what, chosen, items, name_of);
  }
  Result<int64_t> integer(std::string_view what, int64_t min, int64_t max);
  // X Y Z, where ~ and ~N count from `here`.
  Result<Position> position(Position here);
  // All that is left, as it was typed.
  Result<std::string> text(std::string_view what);

  // Fails if a word is left.
  Result<> finish();
  // Whether there were too few words, or too many.
  [[nodiscard]] bool misused() const { return misused_; }

 private:
  std::unexpected<Error> misuse(std::string message);
  Result<int32_t> coordinate(std::string_view what, int32_t here, int32_t min, int32_t max);

  std::string_view rest_;
  bool misused_ = false;
};

}  // namespace busbar::terminal
