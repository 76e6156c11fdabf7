#pragma once

// Addresses as operators type them.

#include <string>
#include <string_view>

#include "server/net/transport/reactor.hpp"

namespace busbar::cluster {

using net::Endpoint;

struct Url {
  bool tls = false;
  Endpoint endpoint;
};

// "game.example", "10.0.0.1:7420" or "[::1]:7420". A port that is left out is 0.
Result<Endpoint> parse_endpoint(std::string_view text);

// One of those behind "http://" or "https://".
Result<Url> parse_url(std::string_view text);

// As a browser writes an origin: without the scheme's own port.
std::string to_string(const Url& url);

}  // namespace busbar::cluster
