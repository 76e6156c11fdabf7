#pragma once

// Where lines of commands come from. Another thread can end the wait for one.

#include <atomic>
#include <optional>
#include <string>

#include "server/console/world/line.hpp"

namespace busbar::console {

// Lets other threads, and signal handlers, wake one that waits for input.
class Wakeup {
 public:
  Wakeup();
  ~Wakeup();
  Wakeup(const Wakeup&) = delete;
  Wakeup& operator=(const Wakeup&) = delete;

  void ring() const;
  // Rings, and for good.
  void close();
  [[nodiscard]] bool closed() const { return closed_; }

  // Whether the file can be read, as opposed to the bell having rung. -1 waits for the bell alone.
  [[nodiscard]] bool wait(int file) const;

 private:
  int bell_;
  std::atomic<bool> closed_ = false;
};

// The lines of a file or a pipe, however they end: LF, CRLF or CR.
class LineReader {
 public:
  LineReader(int file, const Wakeup& wakeup) : file_(file), wakeup_(wakeup) {}

  // Nothing at the end. A line that is too long or no text is an error, and the next one follows.
  std::optional<Result<std::string>> next();

 private:
  std::optional<char> next_byte();

  int file_;
  const Wakeup& wakeup_;
  std::string buffer_;
  size_t consumed_ = 0;
  bool after_return_ = false;
};

}  // namespace busbar::console
