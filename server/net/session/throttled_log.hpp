#pragma once

#include <spdlog/spdlog.h>

#include <utility>

namespace busbar::net {

// For lines that clients cause: a crowd must not fill the disk, or hold the thread up with writing.
class ThrottledLog {
 public:
  template <typename... Arguments>
  void info(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    if (++lines_ <= max_lines) spdlog::info(format, std::forward<Arguments>(arguments)...);
  }

  // Starts the next period.
  void flush() {
    if (lines_ > max_lines)
      spdlog::info("{} more lines about clients are left out", lines_ - max_lines);
    lines_ = 0;
  }

 private:
  static constexpr size_t max_lines = 20;
  size_t lines_ = 0;
};

}  // namespace busbar::net
