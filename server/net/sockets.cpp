#include "server/net/sockets.hpp"

namespace busbar::net {

void SocketLink::start(Handlers handlers) {
  handlers_ = std::move(handlers);
  open([self = shared_from_this()](error_code error) {
    if (error) return self->end();
    self->can_write_ = true;
    self->read();
    self->write();
  });
}

void SocketLink::send(std::string bytes) {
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

void SocketLink::finish() {
  finishing_ = true;
  write();
}

void SocketLink::abort() {
  finishing_ = true;
  can_write_ = false;
  close_socket(socket());
}

void SocketLink::read() {
  read_some(asio::buffer(input_), [self = shared_from_this()](error_code error, size_t size) {
    if (error) return self->end();
    if (!self->finishing_) self->handlers_.received({self->input_.data(), size});
    self->read();
  });
}

void SocketLink::write() {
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

void SocketLink::end() {
  abort();
  std::exchange(handlers_, {}).closed();
}

}  // namespace busbar::net
