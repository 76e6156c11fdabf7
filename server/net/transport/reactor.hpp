#pragma once

#include <functional>
#include <memory>
#include <string>

#include "common/error.hpp"
#include "server/host/executor.hpp"
#include "server/net/transport/byte_stream.hpp"
#include "server/net/transport/http.hpp"
#include "server/net/transport/proxies.hpp"

namespace busbar::net {

struct Endpoint {
  std::string address;
  size_t port = 0;
};

// "127.0.0.1:7420" or "[::1]:7420".
std::string to_string(const Endpoint& endpoint);

// An IP address, or "localhost".
bool is_address(const std::string& text);
Result<bool> is_loopback(const std::string& address);

// The network thread, with its listening sockets and a timer. All callbacks run on that thread.
class Reactor {
 public:
  Reactor();
  ~Reactor();

  // For the listeners that follow. A later call changes the certificate of their new connections,
  // unless it fails.
  Result<> use_tls(const std::string& certificate, const std::string& key);
  // Before any listener. These may begin a connection with a PROXY header.
  void trust(std::vector<AddressRange> proxies);

  // Each gives the port that it got.
  Result<Endpoint> listen(const Endpoint& endpoint, Accepted accepted);
  Result<Endpoint> listen_without_tls(const Endpoint& endpoint, Accepted accepted);
  Result<Endpoint> listen_for_http(const Endpoint& endpoint, HttpService service);

  void every(host::Clock::duration period, std::function<void()> action);
  void post(host::Action action);

  // Ends the thread. What has not run by then never does.
  void stop();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace busbar::net
