#include "server/net/transport/sockets.hpp"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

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
  // OpenSSL does not tell why it cannot read a file.
  constexpr size_t max_pem_bytes = size_t{1} << 20;
  const std::string chain_text = TRY(read_file(certificate, max_pem_bytes));
  const std::string key_text = TRY(read_file(key, max_pem_bytes));
  error_code error;
  // The key comes first, so that its errors are its own and not those of a mismatch.
  if (context.use_private_key(asio::buffer(key_text), asio::ssl::context::pem, error))
    return unusable_for_tls(key, error);
  if (context.use_certificate_chain(asio::buffer(chain_text), error))
    return unusable_for_tls(certificate, error);
  if (SSL_CTX_check_private_key(context.native_handle()) != 1) {
    return invalid(fmt::format("{}: this is not the key of the certificate {}", printable(key),
                               printable(certificate)));
  }
  if (X509_cmp_current_time(X509_get0_notAfter(SSL_CTX_get0_certificate(context.native_handle()))) <
      0)
    spdlog::warn("{}: the certificate has expired", printable(certificate));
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
    write_piece();
  } else if (finishing_) {
    can_write_ = false;
    hang_up();
  }
}

// In pieces, so that `unsent_bytes` shows that a slow client is still reading.
void SocketStream::write_piece() {
  constexpr size_t piece_bytes = size_t{64} << 10;
  write_all(asio::buffer(asio::buffer(writing_) + written_, piece_bytes),
            [self = shared_from_this()](error_code error, size_t size) {
              if (error) return self->abort();
              self->written_ += size;
              if (self->written_ < self->writing_.size()) return self->write_piece();
              std::string().swap(self->writing_);
              self->written_ = 0;
              self->write();
            });
}

void SocketStream::end() {
  abort();
  std::exchange(handlers_, {}).closed();
}

}  // namespace busbar::net
