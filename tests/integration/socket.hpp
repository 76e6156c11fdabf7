#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace busbar::test {

// A blocking TCP connection to a port of a test's server. What fails throws.
class Socket {
 public:
  explicit Socket(uint16_t port);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  void send(std::string_view bytes) const;

  // Each gives less, or nothing, if the server hangs up.
  [[nodiscard]] std::string read_some(size_t most = SIZE_MAX) const;
  [[nodiscard]] std::string read(size_t bytes) const;
  [[nodiscard]] std::string read_through(std::string_view end) const;
  [[nodiscard]] std::string read_all() const { return read(SIZE_MAX); }

 private:
  int socket_;
};

}  // namespace busbar::test
