#include "server/console/input.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace busbar::console {

Wakeup::Wakeup() : bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

Wakeup::~Wakeup() { ::close(bell_); }

void Wakeup::ring() const { eventfd_write(bell_, 1); }

void Wakeup::close() {
  closed_ = true;
  ring();
}

bool Wakeup::wait(int file) const {
  std::array<pollfd, 2> files{{{bell_, POLLIN, 0}, {file, POLLIN, 0}}};
  if (closed_ || poll(files.data(), files.size(), -1) < 0) return false;
  if (files[0].revents == 0) return true;
  eventfd_t rings = 0;
  eventfd_read(bell_, &rings);
  if (closed_) ring();  // For the next who waits.
  return false;
}

std::optional<char> LineReader::next_byte() {
  if (consumed_ == buffer_.size()) {
    while (!wakeup_.wait(file_)) {
      if (wakeup_.closed()) return std::nullopt;
    }
    buffer_.resize(size_t{1} << 16);
    buffer_.resize(std::max<ssize_t>(read(file_, buffer_.data(), buffer_.size()), 0));
    consumed_ = 0;
    if (buffer_.empty()) return std::nullopt;
  }
  return buffer_[consumed_++];
}

std::optional<Result<std::string>> LineReader::next() {
  std::string line;
  std::optional<char> byte = next_byte();
  if (after_return_ && byte == '\n') byte = next_byte();
  if (!byte) return std::nullopt;
  for (; byte && byte != '\n' && byte != '\r'; byte = next_byte()) {
    if (line.size() <= max_line_bytes) line.push_back(*byte);
  }
  if (wakeup_.closed()) return std::nullopt;
  after_return_ = byte == '\r';
  return std::string(TRY(text_of_line(line)));
}

}  // namespace busbar::console
