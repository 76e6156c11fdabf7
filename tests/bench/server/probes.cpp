#include "tests/bench/server/probes.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

// clang-format off
#include <utility>  // Boost 1.74 needs it first.
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
// clang-format on

#include <deque>
#include <fstream>
#include <thread>

#include "tests/bench/measure.hpp"

namespace busbar::bench {
namespace {

using boost::asio::ip::tcp;

struct Sink {
  tcp::socket socket;
  std::array<char, 4096> buffer{};

  void read() {
    socket.async_read_some(boost::asio::buffer(buffer),
                           [this](const auto& error, size_t /*bytes*/) {
                             if (!error) read();
                           });
  }
};

}  // namespace

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double cpu_seconds_of(pid_t process, std::string_view thread) {
  double seconds = 0;
  for (const auto& task :
       std::filesystem::directory_iterator(fmt::format("/proc/{}/task", process))) {
    std::string name;
    double nanoseconds = 0;
    std::ifstream(task.path() / "comm") >> name;
    std::ifstream(task.path() / "schedstat") >> nanoseconds;
    if (thread.empty() || name == thread) seconds += nanoseconds / 1e9;
  }
  return seconds;
}

double resident_mebibytes(pid_t process) {
  double mapped = 0;
  double resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> mapped >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

double bare_write_seconds(size_t sockets, size_t bytes) {
  boost::asio::io_context reading(1);
  boost::asio::io_context unused(1);
  tcp::acceptor acceptor(unused, {boost::asio::ip::address_v4::loopback(), 0});
  std::deque<Sink> sinks;
  std::vector<tcp::socket> senders;
  senders.reserve(sockets);
  while (senders.size() < sockets) {
    sinks.emplace_back(tcp::socket(reading)).socket.connect(acceptor.local_endpoint());
    sinks.back().read();
    senders.emplace_back(acceptor.accept()).set_option(tcp::no_delay(true));
  }
  const std::jthread reader([&] { reading.run(); });

  // A round a tick, as the server writes.
  const std::string message(bytes, 'x');
  constexpr int rounds = 60;
  double seconds = 0;
  for (int round = 0; round < rounds; ++round) {
    const auto next = std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
    seconds += seconds_for([&] {
      for (tcp::socket& sender : senders)
        std::ignore = write(sender.native_handle(), message.data(), bytes);
    });
    std::this_thread::sleep_until(next);
  }
  reading.stop();
  return seconds / rounds / static_cast<double>(sockets);
}

double bare_sync_seconds(const std::filesystem::path& folder) {
  const int file = open((folder / "appended").c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  const auto start = std::chrono::steady_clock::now();
  int count = 0;
  for (; seconds_since(start) < 2; ++count) {
    if (write(file, "an edit", 7) != 7 || fdatasync(file) != 0)
      throw std::runtime_error("cannot write");
  }
  close(file);
  return seconds_since(start) / count;
}

}  // namespace busbar::bench
