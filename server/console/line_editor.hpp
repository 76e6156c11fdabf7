#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/console/input.hpp"

namespace busbar::console {

// Lines typed at a terminal, with history and completion. A ring of the wakeup draws the line
// again, as is needed after a log message.
class LineEditor {
 public:
  using Completer = std::function<std::vector<std::string>(std::string_view line)>;

  LineEditor(const Wakeup& wakeup, Completer completer, std::string history_path);
  ~LineEditor();

  // Nothing at the end of input, or once the wakeup is closed.
  std::optional<std::string> next(std::string prompt);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace busbar::console
