#include "server/cluster/etcd/address.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "common/text.hpp"
#include "server/net/admin/site.hpp"

namespace busbar::cluster {
namespace {

size_t port_of_scheme(bool tls) { return tls ? 443 : 80; }

}  // namespace

Result<Endpoint> parse_endpoint(std::string_view text) {
  Endpoint endpoint{lower_case(text)};
  std::string& host = endpoint.address;
  if (net::is_address(host)) return endpoint;
  if (const size_t colon = host.rfind(':'); colon != std::string::npos && !host.ends_with(']')) {
    endpoint.port = parse_integer(host.substr(colon + 1), "a port", 1, UINT16_MAX).value_or(0);
    host.resize(endpoint.port > 0 ? colon : 0);
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (net::is_address(host) || net::check_host_name(host)) return endpoint;
  return invalid(
      fmt::format("{} is not an address such as game.example or 10.0.0.1:7420", quote(text)));
}

Result<Url> parse_url(std::string_view text) {
  std::string rest = lower_case(text);
  absl::StripAsciiWhitespace(&rest);
  if (rest.ends_with('/')) rest.pop_back();
  const bool tls = rest.starts_with("https://");
  if (tls || rest.starts_with("http://")) {
    rest.erase(0, rest.find("//") + 2);
    if (Result<Endpoint> endpoint = parse_endpoint(rest)) {
      if (endpoint->port == 0) endpoint->port = port_of_scheme(tls);
      return Url{tls, *std::move(endpoint)};
    }
  }
  return invalid(fmt::format("{} is not a URL of the form http://HOST:PORT or https://HOST:PORT",
                             quote(text)));
}

std::string to_string(const Url& url) {
  std::string text = (url.tls ? "https://" : "http://") + to_string(url.endpoint);
  if (url.endpoint.port == port_of_scheme(url.tls)) text.resize(text.rfind(':'));
  return text;
}

}  // namespace busbar::cluster
