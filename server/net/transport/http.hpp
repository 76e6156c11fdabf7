#pragma once

// What passes between the HTTP sockets and the site, so that only http.cpp has to compile Beast.

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/net/transport/byte_stream.hpp"

namespace busbar::net {

struct HttpRequest {
  std::string_view method;
  std::string_view path;  // Without the query.
  std::string_view host;
  std::optional<std::string_view> origin;
  bool wants_websocket = false;
  bool shows_proxy = false;
  std::string forwarded_for;  // All such fields, joined by commas.
};

enum class HttpStatus : uint16_t {
  switching_protocols = 101,
  ok = 200,
  bad_request = 400,
  forbidden = 403,
  not_found = 404,
  method_not_allowed = 405,
  header_too_large = 431,
  unavailable = 503,
};

struct HttpResponse {
  HttpStatus status = HttpStatus::ok;
  std::string body;
  std::string_view content_type = "text/plain; charset=utf-8";
  std::vector<std::pair<std::string_view, std::string>> headers;
};

// A connection carries one request.
struct HttpService {
  std::chrono::seconds time_for_request{};
  // Whether there is room. `leave` follows either way.
  std::function<bool(const Peer&)> enter;
  std::function<void(const Peer&)> leave;
  std::function<HttpResponse(const HttpRequest&)> respond;
  std::function<Peer(const Peer&, const HttpRequest&)> identify;
  Accepted upgraded;  // After a response of `switching_protocols`.
};

}  // namespace busbar::net
