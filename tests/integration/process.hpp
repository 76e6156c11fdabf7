#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace busbar::test {

// How long a test waits for anything. Only a test that fails waits it out.
inline constexpr std::chrono::seconds patience{120};

// Asks again and again, and throws if it never holds.
void await_that(std::string_view what, const std::function<bool()>& condition);

// A child process on three pipes. A wait that cannot succeed throws, with all that the child said.
// Its output is read only during a call, so a child that says more than a pipe holds stalls until
// the next.
class Process {
 public:
  // The first word is the path of the program.
  explicit Process(std::vector<std::string> words);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  // Kills it, if it still runs.
  ~Process();

  [[nodiscard]] pid_t id() const { return pid_; }

  void write(std::string_view text) const;
  void close_input();
  void signal(int number) const;

  // The next line of standard output.
  std::string read_line();
  // Skips lines of standard output, or standard error, up to one that has `text`, and gives that.
  std::string await_output(std::string_view text);
  std::string await_log(std::string_view text);
  // Until a SIGSTOP has taken effect.
  void await_halt() const;
  // The exit status, or 128 plus the signal that ended it.
  int await_exit();

  // All that has been read so far.
  [[nodiscard]] const std::string& output() const { return output_.text; }
  [[nodiscard]] const std::string& log() const { return log_.text; }

 private:
  using Deadline = std::chrono::steady_clock::time_point;
  struct Stream {
    int pipe = -1;  // -1 after its end.
    std::string text;
    size_t taken = 0;
  };

  std::string await_line(Stream& stream, std::string_view text);
  void read_more(Deadline deadline, std::string_view awaited);
  [[noreturn]] void give_up(std::string_view awaited) const;

  std::string program_;
  pid_t pid_ = 0;
  std::optional<int> status_;
  int input_ = -1;
  int input_reader_ = -1;  // Held open, so that writing to a child that has ended is no SIGPIPE.
  Stream output_;
  Stream log_;
};

}  // namespace busbar::test
