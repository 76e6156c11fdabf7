#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "common/error.hpp"
#include "server/net/session/gateway.hpp"
#include "server/net/transport/http.hpp"

namespace busbar::net {

// What the HTTP port answers: the browser client, its WebSocket, and reports for monitors.
struct Site {
  std::vector<std::string> allowed_hosts;
  bool on_loopback = true;
  std::set<std::string> node_urls;  // The pages of a cluster's nodes follow their worlds here.
  std::map<std::string_view, std::function<HttpResponse()>> reports;  // By path.
  std::vector<std::string> allowed_origins;
};

HttpResponse respond(const Site& site, const HttpRequest& request);

// A name for `allowed_hosts`: no scheme, no port and no path.
Result<> check_host_name(std::string_view name);

// For `allowed_origins`: a scheme, a host and perhaps a port.
Result<> check_origin(std::string_view origin);

// Whether a browser that asked for this host was on the server's own machine, or used its address.
bool is_direct_host(std::string_view authority);

// In Prometheus's text format. It waits for no world, and not for the disk.
HttpResponse report_metrics(const host::Host& host, const Traffic& traffic);

}  // namespace busbar::net
