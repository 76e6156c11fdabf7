#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "sdk/cpp/connection.hpp"
#include "sdk/cpp/requests.hpp"

namespace busbar::client {

// A connection whose calls block. It reads the server's messages only during a call.
class Client {
 public:
  static constexpr std::chrono::seconds default_patience{60};

  // Returns once the server has said welcome. A server that takes longer than `patience` for that,
  // or for any reply, is hung up on.
  static Result<Client> connect(Login login, Listener listener = {},
                                std::chrono::milliseconds patience = default_patience);

  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  // A reply with an `error` is a failure. After a success the mirror shows the request's effect.
  Result<v1::Reply> call(v1::Request request);
  // One edit. A result with an `error` is a failure too.
  Result<v1::EditResult> edit(v1::Edit edit);

  // Takes messages until `condition` holds or the time is up, and tells whether it holds. Fails if
  // the connection ends first.
  Result<bool> wait_until(const std::function<bool()>& condition, std::chrono::milliseconds limit);
  // Takes messages for that long. With zero, those that have arrived.
  Result<> wait(std::chrono::milliseconds duration);

  [[nodiscard]] const Connection& connection() const;
  [[nodiscard]] const Mirror& mirror() const { return connection().mirror(); }

 private:
  struct State;
  explicit Client(std::unique_ptr<State> state);
  Result<> insist_on(const std::function<bool()>& condition);

  std::unique_ptr<State> state_;
};

}  // namespace busbar::client
