#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

struct editline;
struct history;

namespace busbar::terminal {

// Lines from standard input: with a prompt, editing and history on a terminal, and plain otherwise.
class Input {
 public:
  // Called often while a line is awaited. Returning false ends the input.
  using Idle = std::function<bool()>;

  Input();
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  // Whether a person is at both ends.
  [[nodiscard]] bool interactive() const { return editor_ != nullptr; }

  // Nothing at the end of the input.
  std::optional<std::string> read_line(const Idle& idle);

  // Waits at most that long for a line, or the end of the input, and drops it.
  [[nodiscard]] static bool skip_line(std::chrono::milliseconds limit);

  // Prints whole lines without spoiling one that is being typed.
  void print_above(std::string_view lines);

 private:
  std::optional<std::string> read_edited_line();
  std::optional<std::string> read_plain_line();
  [[nodiscard]] std::optional<char> read_byte() const;
  static int read_character(editline* editor, wchar_t* character);

  editline* editor_ = nullptr;
  struct history* history_ = nullptr;
  const Idle* idle_ = nullptr;  // While a line is awaited.
  std::string prompt_ = "> ";
};

}  // namespace busbar::terminal
