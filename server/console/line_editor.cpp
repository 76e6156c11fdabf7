#include "server/console/line_editor.hpp"

#include <fmt/format.h>
#include <histedit.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <cwchar>

namespace busbar::console {
namespace {

constexpr int history_lines = 1000;

}  // namespace

struct LineEditor::State {
  const Wakeup& wakeup;
  Completer completer;
  std::string history_path;
  std::string prompt;
  EditLine* editor = el_init("busbar", stdin, stdout, stderr);
  History* lines = history_init();
  HistEvent event{};
  std::optional<termios> editing_mode;

  static State& of(EditLine* editor) {
    void* state = nullptr;
    el_get(editor, EL_CLIENTDATA, &state);
    return *static_cast<State*>(state);
  }

  static char* give_prompt(EditLine* editor) { return of(editor).prompt.data(); }

  static int read_character(EditLine* editor, wchar_t* character) {
    const Wakeup& bell = of(editor).wakeup;
    std::optional<termios>& mode = of(editor).editing_mode;
    if (!mode) tcgetattr(STDIN_FILENO, &mode.emplace());
    std::mbstate_t partial{};
    while (!bell.closed()) {
      if (!bell.wait(STDIN_FILENO)) {
        // The shell sets the terminal its own way while the server is stopped.
        tcsetattr(STDIN_FILENO, TCSADRAIN, &*mode);
        fmt::print("\r");
        if (!bell.closed()) el_set(editor, EL_REFRESH);
        continue;
      }
      char byte = 0;
      if (read(STDIN_FILENO, &byte, 1) != 1) break;
      // NOLINTNEXTLINE(concurrency-mt-unsafe): its state is ours.
      if (std::mbrtowc(character, &byte, 1, &partial) <= 1) return 1;
    }
    return 0;
  }

  // Inserts what all choices agree on, and lists them if that is nothing new.
  static unsigned char complete(EditLine* editor, int /*key*/) {
    const LineInfo* info = el_line(editor);
    const std::string_view line(info->buffer, info->cursor);
    const std::vector<std::string> choices = of(editor).completer(line);
    if (choices.empty()) return CC_ERROR;

    const size_t typed = line.size() - (line.find_last_of(" /") + 1);
    const std::string& first = choices.front();
    std::string agreed(first.begin(), std::ranges::mismatch(first, choices.back()).in1);
    if (choices.size() == 1) agreed += ' ';
    if (agreed.size() <= typed) {
      fmt::print("\n{}\n", fmt::join(choices, "  "));
      return CC_REDISPLAY;
    }
    el_deletestr(editor, static_cast<int>(typed));
    el_insertstr(editor, agreed.c_str());
    return CC_REFRESH;
  }
};

LineEditor::LineEditor(const Wakeup& wakeup, Completer completer, std::string history_path)
    : state_(std::make_unique<State>(wakeup, std::move(completer), std::move(history_path))) {
  history(state_->lines, &state_->event, H_SETSIZE, history_lines);
  history(state_->lines, &state_->event, H_SETUNIQUE, 1);
  history(state_->lines, &state_->event, H_LOAD, state_->history_path.c_str());

  EditLine* editor = state_->editor;
  el_set(editor, EL_CLIENTDATA, state_.get());
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_HIST, history, state_->lines);
  el_set(editor, EL_PROMPT, State::give_prompt);
  el_set(editor, EL_GETCFN, State::read_character);
  el_set(editor, EL_ADDFN, "complete", "Complete a word", State::complete);
  el_set(editor, EL_BIND, "^I", "complete", nullptr);
  el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
}

LineEditor::~LineEditor() {
  history(state_->lines, &state_->event, H_SAVE, state_->history_path.c_str());
  history_end(state_->lines);
  el_end(state_->editor);
}

std::optional<std::string> LineEditor::next(std::string prompt) {
  state_->prompt = std::move(prompt);
  int length = 0;
  const char* typed = el_gets(state_->editor, &length);
  if (typed == nullptr || state_->wakeup.closed()) return std::nullopt;
  std::string line = typed;
  if (line.ends_with('\n')) line.pop_back();
  if (!line.empty()) history(state_->lines, &state_->event, H_ENTER, line.c_str());
  return line;
}

}  // namespace busbar::console
