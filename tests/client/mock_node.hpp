#pragma once

#include <array>
#include <functional>
#include <list>
#include <string>
#include <utility>
#include <vector>

// Boost 1.74 needs <utility> first.
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>

#include "common/framing.hpp"
#include "tests/client/messages.hpp"

namespace busbar::client {

// A stand-in for a node of a cluster, on loopback. A test speaks to its latest client.
class MockNode {
 public:
  explicit MockNode(boost::asio::io_context& io)
      : acceptor_(io, {boost::asio::ip::address_v4::loopback(), 0}),
        port_(acceptor_.local_endpoint().port()) {
    welcome.set_max_waiting_requests(1024);
    welcome.set_max_waiting_edits(1024);
    accept();
  }
  MockNode(const MockNode&) = delete;
  MockNode& operator=(const MockNode&) = delete;

  v1::Welcome welcome;
  std::function<void(const v1::Request&)> on_request = [this](const v1::Request& request) {
    serve(request);
  };
  std::vector<v1::Hello> hellos;
  std::vector<std::string> heard;  // Such as "1 join world" and "2 view".

  [[nodiscard]] uint16_t port() const { return port_; }

  void serve(const v1::Request& request) {
    v1::ServerMessage message = request.has_join() ? joined() : v1::ServerMessage();
    message.mutable_reply()->set_number(request.number());
    if (!request.join().world().empty()) {
      message.mutable_reply()->mutable_joined()->set_world(request.join().world());
    }
    if (request.has_view()) say(Change(decode(request.view().centre())).snapshot());
    say(message);
  }

  void refuse(const v1::Request& request, ErrorCode code) {
    v1::ServerMessage message;
    message.mutable_reply()->set_number(request.number());
    encode(Error{code, "refused"}, *message.mutable_reply()->mutable_error());
    say(message);
  }

  void redirect(uint32_t port, const std::string& host = "127.0.0.1") {
    v1::ServerMessage message;
    encode(Error{ErrorCode::unavailable, "moved"}, *message.mutable_disconnect());
    v1::Redirect& redirect = *message.mutable_disconnect()->mutable_redirect();
    redirect.set_node("other");
    redirect.set_host(host);
    redirect.set_port(port);
    say(message);
    hang_up();
  }

  void dismiss(ErrorCode code) {
    v1::ServerMessage message;
    encode(Error{code, "goodbye"}, *message.mutable_disconnect());
    say(message);
    hang_up();
  }

  void stop_listening() { acceptor_.close(); }

  void say(const v1::ServerMessage& message) {
    std::string bytes;
    append_frame(bytes, message);
    boost::system::error_code gone;
    boost::asio::write(peers_.back().socket, boost::asio::buffer(bytes), gone);
  }

  void hang_up() {
    boost::system::error_code gone;
    std::ignore = peers_.back().socket.shutdown(Socket::shutdown_send, gone);
    peers_.back().is_dismissed = true;
  }

 private:
  using Socket = boost::asio::ip::tcp::socket;

  struct Peer {
    Socket socket;
    FrameReader frames{size_t{1} << 20};
    std::array<char, 4096> incoming{};
    bool is_dismissed = false;
  };

  void accept() {
    acceptor_.async_accept([this](boost::system::error_code error, Socket socket) {
      if (error) return;
      socket.set_option(boost::asio::ip::tcp::no_delay(true));
      read(peers_.emplace_back(Peer{std::move(socket)}));
      accept();
    });
  }

  void read(Peer& peer) {
    peer.socket.async_read_some(boost::asio::buffer(peer.incoming),
                                [this, &peer](boost::system::error_code error, size_t bytes) {
                                  if (error) return;
                                  peer.frames.feed({peer.incoming.data(), bytes});
                                  while (const auto frame = peer.frames.next().value()) {
                                    v1::ClientMessage message;
                                    message.ParseFromString(std::string(*frame));
                                    if (!peer.is_dismissed) take(message);
                                  }
                                  read(peer);
                                });
  }

  void take(const v1::ClientMessage& message) {
    if (message.has_hello()) {
      hellos.push_back(message.hello());
      v1::ServerMessage greeting;
      *greeting.mutable_welcome() = welcome;
      return say(greeting);
    }
    heard.push_back(std::to_string(message.request().number()) + " " + kind_of(message.request()));
    on_request(message.request());
  }

  static std::string kind_of(const v1::Request& request) {
    switch (request.request_case()) {
      case v1::Request::kJoin: return "join " + request.join().world();
      case v1::Request::kView: return "view";
      case v1::Request::kSubscribe: return "subscribe";
      case v1::Request::kEdits: return "edits";
      case v1::Request::kCommand: return "command";
      default: return "other";
    }
  }

  boost::asio::ip::tcp::acceptor acceptor_;
  uint16_t port_;
  std::list<Peer> peers_;
};

}  // namespace busbar::client
