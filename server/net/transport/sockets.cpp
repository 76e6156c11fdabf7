#include "server/net/transport/sockets.hpp"

#include <fmt/core.h>

#include "common/text.hpp"

namespace busbar::net {

Result<asio::ip::address> parse_address(const std::string& text) {
  error_code error;
  auto address = asio::ip::make_address(same_word(text, "localhost") ? "127.0.0.1" : text, error);
  if (error) return invalid(fmt::format("{} is not an IP address", quote(text)));
  return address;
}

Result<tcp::acceptor> open_acceptor(asio::io_context& io, const Endpoint& endpoint) try {
  const asio::ip::address address = TRY(parse_address(endpoint.address));
  return tcp::acceptor(io, {address, static_cast<uint16_t>(endpoint.port)});
} catch (const boost::system::system_error& error) {
  return fail(ErrorCode::unavailable,
              fmt::format("cannot listen on {}: {}", to_string(endpoint), error.code().message()));
}

Result<> use_certificate(asio::ssl::context& context, const std::string& certificate,
                         const std::string& key) {
  error_code error;
  if (context.use_certificate_chain_file(certificate, error))
    return unusable_for_tls(certificate, error);
  if (context.use_private_key_file(key, asio::ssl::context::pem, error))
    return unusable_for_tls(key, error);
  return {};
}

std::unexpected<Error> unusable_for_tls(const std::string& path, error_code error) {
  return invalid(fmt::format("{}: cannot be used for TLS: {}", printable(path), error.message()));
}

void SocketStream::start(Handlers handlers) {
  handlers_ = std::move(handlers);
  open([self = shared_from_this()](error_code error) {
    if (error) return self->end();
    self->can_write_ = true;
    self->read();
    self->write();
  });
}

void SocketStream::send(std::string bytes) {
  if (finishing_) return;
  if (can_write_ && unsent_bytes() == 0) bytes.erase(0, write_now(bytes));
  if (bytes.empty()) return;
  if (queued_.empty()) {
    queued_ = std::move(bytes);
  } else {
    queued_ += bytes;
  }
  write();
}

void SocketStream::finish() {
  finishing_ = true;
  write();
}

void SocketStream::abort() {
  finishing_ = true;
  can_write_ = false;
  close_socket(socket());
}

void SocketStream::read() {
  read_some(asio::buffer(input_), [self = shared_from_this()](error_code error, size_t size) {
    if (error) return self->end();
    if (!self->finishing_) self->handlers_.received({self->input_.data(), size});
    self->read();
  });
}

void SocketStream::write() {
  if (!can_write_ || !writing_.empty()) return;
  if (!queued_.empty()) {
    writing_ = std::exchange(queued_, {});
    write_all(asio::buffer(writing_), [self = shared_from_this()](error_code error, size_t) {
      if (error) return self->abort();
      std::string().swap(self->writing_);
      self->write();
    });
  } else if (finishing_) {
    can_write_ = false;
    hang_up();
  }
}

void SocketStream::end() {
  abort();
  std::exchange(handlers_, {}).closed();
}

}  // namespace busbar::net
