#include "sdk/cpp/client.hpp"

#include <fmt/core.h>

#include <utility>

// Boost 1.74 needs <utility> first.
#include <boost/asio/io_context.hpp>

#include "common/wire.hpp"

namespace busbar::client {

struct Client::State {
  State(Login login, Listener listener, std::chrono::milliseconds limit)
      : connection(io, std::move(login), std::move(listener)), patience(limit) {}

  boost::asio::io_context io{1};
  Connection connection;
  std::chrono::milliseconds patience;
  std::optional<v1::Reply> reply;  // To the call in progress.
};

Client::Client(std::unique_ptr<State> state) : state_(std::move(state)) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

Result<Client> Client::connect(Login login, Listener listener, std::chrono::milliseconds patience) {
  Client client(std::make_unique<State>(std::move(login), std::move(listener), patience));
  TRY(client.insist_on([&] { return client.connection().welcome().has_value(); }));
  return client;
}

Result<v1::Reply> Client::call(v1::Request request) {
  if (connection().closed()) return std::unexpected(*connection().closed());
  std::optional<v1::Reply>& reply = state_->reply;
  reply.reset();
  state_->connection.send(std::move(request), [&reply](const v1::Reply& got) { reply = got; });
  TRY(insist_on([&] { return reply.has_value(); }));
  if (reply->has_error()) return std::unexpected(decode(reply->error()));
  return *std::move(reply);
}

Result<v1::EditResult> Client::edit(v1::Edit edit) {
  const v1::Reply reply = TRY(call(request::edits({std::move(edit)})));
  if (reply.edits().results_size() != 1) {
    return fail(ErrorCode::malformed, "the server gave no result for the edit");
  }
  const v1::EditResult& result = reply.edits().results(0);
  if (result.has_error()) return std::unexpected(decode(result.error()));
  return result;
}

Result<bool> Client::wait_until(const std::function<bool()>& condition,
                                std::chrono::milliseconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!condition()) {
    if (connection().closed()) {
      state_->io.poll();  // Tells the listener.
      return std::unexpected(*connection().closed());
    }
    if (state_->io.run_one_until(deadline) == 0) return false;
  }
  return true;
}

Result<> Client::wait(std::chrono::milliseconds duration) {
  state_->io.poll();
  TRY(wait_until([] { return false; }, duration));
  return {};
}

const Connection& Client::connection() const { return state_->connection; }

Result<> Client::insist_on(const std::function<bool()>& condition) {
  if (TRY(wait_until(condition, state_->patience))) return {};
  const std::chrono::duration<double> waited = state_->patience;
  state_->connection.close(
      {ErrorCode::unavailable, fmt::format("the server did not answer in {} s", waited.count())});
  return wait({});
}

}  // namespace busbar::client
