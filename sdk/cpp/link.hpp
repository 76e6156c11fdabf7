#pragma once

// A connection's sockets and timers, which keeps Asio out of the rest of it.

#include <chrono>
#include <functional>
#include <memory>

#include "sdk/cpp/connection.hpp"

namespace busbar::client {

// One socket to one server. Nothing is called once it is destroyed, which a handler may do.
class ByteStream {
 public:
  struct Handlers {
    // An error says how the message breaks the protocol, and ends the link.
    std::function<Result<>(const v1::ServerMessage&)> on_message;
    std::function<void(const Error&)> on_end;
  };

  // Starts to connect. Messages may follow at once.
  ByteStream(boost::asio::io_context& io, const Login& to, Traffic& traffic, Handlers handlers);
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  ~ByteStream();

  void send(const v1::ClientMessage& message);

 private:
  struct State;
  std::shared_ptr<State> state_;  // Shared with the operations in flight.
};

class Timer {
 public:
  explicit Timer(boost::asio::io_context& io);
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer();

  // Replaces the action that waits, even if its time is up.
  void start(std::chrono::milliseconds delay, std::function<void()> action);
  void cancel();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

void run_soon(boost::asio::io_context& io, std::function<void()> action);

}  // namespace busbar::client
