#include "client-test/terminal/input.hpp"

#include <fmt/core.h>
#include <histedit.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cwchar>

namespace busbar::terminal {
namespace {

constexpr std::chrono::milliseconds idle_interval{50};
constexpr int history_lines = 1000;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

bool readable(std::chrono::milliseconds limit) {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  return poll(&input, 1, static_cast<int>(limit.count())) > 0;
}

Input& owner_of(EditLine* editor) {
  void* owner = nullptr;
  el_get(editor, EL_CLIENTDATA, &owner);
  return *static_cast<Input*>(owner);
}

}  // namespace

Input::Input() {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0) return;
  editor_ = el_init("busbar-client", stdin, stdout, stderr);
  history_ = history_init();
  HistEvent event;
  history(history_, &event, H_SETSIZE, history_lines);
  el_set(editor_, EL_CLIENTDATA, this);
  el_set(editor_, EL_EDITOR, "emacs");
  el_set(editor_, EL_SIGNAL, 1);  // Restores the terminal on Ctrl-C.
  el_set(editor_, EL_HIST, history, history_);
  el_set(editor_, EL_PROMPT, +[](EditLine* editor) { return owner_of(editor).prompt_.data(); });
  el_wset(editor_, EL_GETCFN, &Input::read_character);
}

Input::~Input() {
  if (!interactive()) return;
  el_end(editor_);
  history_end(history_);
}

std::optional<std::string> Input::read_line(const Idle& idle) {
  std::fflush(stdout);
  idle_ = &idle;
  std::optional<std::string> line = interactive() ? read_edited_line() : read_plain_line();
  idle_ = nullptr;
  return line;
}

bool Input::skip_line(std::chrono::milliseconds limit) {
  std::fflush(stdout);
  if (!readable(limit)) return false;
  std::array<char, 4096> line{};  // A terminal hands over one line at a time.
  return read(STDIN_FILENO, line.data(), line.size()) >= 0;
}

void Input::print_above(std::string_view lines) {
  const bool is_typing = interactive() && idle_ != nullptr;
  fmt::print("{}{}", is_typing ? "\r\x1b[K" : "", lines);
  if (is_typing) el_set(editor_, EL_REFRESH);
  std::fflush(stdout);
}

std::optional<std::string> Input::read_edited_line() {
  int length = 0;
  const char* line = el_gets(editor_, &length);
  if (line == nullptr) {
    fmt::print("\n");
    return std::nullopt;
  }
  HistEvent event;
  if (length > 1) history(history_, &event, H_ENTER, line);
  return line;
}

std::optional<std::string> Input::read_plain_line() {
  std::string line;
  for (std::optional<char> byte; (byte = read_byte());) {
    line += *byte;
    if (*byte == '\n') break;
  }
  if (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
  if (line.empty()) return std::nullopt;
  return line;
}

std::optional<char> Input::read_byte() const {
  while (!readable(idle_interval)) {
    if (!(*idle_)()) return std::nullopt;
  }
  char byte = 0;
  if (read(STDIN_FILENO, &byte, 1) != 1) return std::nullopt;
  return byte;
}

// libedit's own reader would block, and the connection has to be served meanwhile.
int Input::read_character(EditLine* editor, wchar_t* character) {
  constexpr auto incomplete = static_cast<size_t>(-2);
  constexpr auto not_a_character = static_cast<size_t>(-1);
  std::mbstate_t state{};
  while (const std::optional<char> byte = owner_of(editor).read_byte()) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): it is safe with a state of its own.
    const size_t length = std::mbrtowc(character, &*byte, 1, &state);
    if (length == not_a_character) state = {};
    if (length != not_a_character && length != incomplete) return 1;
  }
  return 0;
}

}  // namespace busbar::terminal
