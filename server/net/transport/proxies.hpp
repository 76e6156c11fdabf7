#pragma once
// Who a client is, when it comes through a proxy.

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "common/error.hpp"
#include "server/net/transport/http.hpp"

namespace busbar::net {

// An IPv4 range is held as its IPv6 form.
struct AddressRange {
  std::array<unsigned char, 16> bytes{};
  size_t prefix_bits = 128;
};

// "10.0.0.1", "10.0.0.0/8" or "fd00::/8".
Result<AddressRange> parse_address_range(const std::string& text);

bool is_in(const std::vector<AddressRange>& ranges, const std::string& address);

// Anybody can write X-Forwarded-For, so it believes only what trusted proxies have appended.
Peer identify(const std::vector<AddressRange>& proxies, const Peer& peer,
              const HttpRequest& request);

// HAProxy's PROXY protocol, in version 1 or 2. A proxy sends the whole header at once.
struct ProxyHeader {
  static constexpr size_t max_bytes = 4096;

  size_t bytes = 0;     // 0 if the connection does not begin with one.
  std::string address;  // Empty if it names no client, as for the proxy's own health check.
};
Result<ProxyHeader> parse_proxy_header(std::string_view start);

}  // namespace busbar::net
