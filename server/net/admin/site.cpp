#include "server/net/admin/site.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "server/net/transport/reactor.hpp"
#include "web/assets.hpp"

namespace busbar::net {
namespace {

constexpr std::string_view policy_without_sockets =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

HttpResponse refusal(HttpStatus status, std::string_view why) {
  return {status, fmt::format("{}\n", why)};
}

// "[::1]:80" gives "::1".
std::string_view name_in(std::string_view authority) {
  if (authority.starts_with('[')) return authority.substr(1, authority.find(']') - 1);
  return authority.substr(0, authority.find(':'));
}

// "http://a:80" gives "a:80".
std::string_view authority_of(std::string_view url) { return url.substr(url.rfind('/') + 1); }

std::string canonical(std::string_view url) {
  return absl::StrReplaceAll(lower_case(url), {{"//localhost:", "//127.0.0.1:"}});
}

bool is_allowed(const Site& site, std::string_view name) {
  return std::ranges::any_of(site.allowed_hosts,
                             [&](const std::string& each) { return same_word(each, name); });
}

// Whoever owns a name can point it at this server, and the browser then takes their page for ours.
// No one can do that with an IP address, or with "localhost".
bool is_our_host(const Site& site, std::string_view authority) {
  const std::string_view name = name_in(authority);
  return is_address(std::string(name)) || is_allowed(site, name) ||
         std::ranges::any_of(site.node_urls, [&](const std::string& url) {
           return same_word(name_in(authority_of(url)), name);
         });
}

// A page that another node served, under its own address or under a name that they share.
bool is_from_cluster(const Site& site, std::string_view origin) {
  return !site.node_urls.empty() &&
         (is_allowed(site, name_in(authority_of(origin))) ||
          std::ranges::any_of(site.node_urls, [&](const std::string& url) {
            return canonical(url) == canonical(origin);
          }));
}

bool is_allowed_origin(const Site& site, std::string_view origin) {
  return std::ranges::any_of(site.allowed_origins, [&](std::string_view each) {
    return same_word(each.substr(0, each.size() - (each.ends_with('/') ? 1 : 0)), origin);
  });
}

// Browsers always tell which page opens a WebSocket. Other programs need not.
bool is_our_origin(const HttpRequest& request) {
  // Either scheme, since a proxy may have added TLS.
  return !request.origin || same_word(*request.origin, fmt::format("http://{}", request.host)) ||
         same_word(*request.origin, fmt::format("https://{}", request.host));
}

HttpResponse asset_at(std::string_view path) {
  const auto assets = web::assets();
  const auto asset =
      std::ranges::find(assets, path == "/" ? "/index.html" : path, &web::Asset::path);
  if (asset == assets.end()) return refusal(HttpStatus::not_found, "there is no such page");
  return {HttpStatus::ok, std::string(asset->body), asset->content_type};
}

HttpResponse route(const Site& site, const HttpRequest& request) {
  const auto report = site.reports.find(request.path);
  // Monitors on other machines go by any name, and anyone there may read the reports anyway.
  const bool is_public = report != site.reports.end() && !site.on_loopback;
  if (!is_public && !is_our_host(site, request.host)) {
    return refusal(HttpStatus::forbidden,
                   fmt::format("the host {} is not in this server's allowed_hosts",
                               quote(name_in(request.host))));
  }
  if (!is_our_origin(request) && !is_from_cluster(site, *request.origin) &&
      !is_allowed_origin(site, *request.origin)) {
    return refusal(HttpStatus::forbidden,
                   fmt::format("the pages of other sites may not use this server, and {} is not in "
                               "its allowed_origins",
                               quote(*request.origin)));
  }
  if (request.method != "GET" && request.method != "HEAD") {
    HttpResponse response = refusal(HttpStatus::method_not_allowed, "use GET or HEAD");
    response.headers.emplace_back("Allow", "GET, HEAD");
    return response;
  }
  if (report != site.reports.end()) return report->second();
  if (request.path != "/ws") return asset_at(request.path);
  if (!request.wants_websocket) return refusal(HttpStatus::bad_request, "/ws is a WebSocket");
  return {HttpStatus::switching_protocols};
}

}  // namespace

HttpResponse respond(const Site& site, const HttpRequest& request) {
  HttpResponse response = route(site, request);
  // A page outlives the list of nodes that it may be sent to.
  response.headers.emplace_back("Content-Security-Policy",
                                fmt::format("{}; connect-src 'self'{}", policy_without_sockets,
                                            site.node_urls.empty() ? "" : " ws: wss:"));
  response.headers.emplace_back("X-Content-Type-Options", "nosniff");
  response.headers.emplace_back("Cache-Control", "no-store");
  return response;
}

bool is_direct_host(std::string_view authority) {
  return is_address(std::string(name_in(authority)));
}

Result<> check_origin(std::string_view origin) {
  const size_t scheme = origin.find("://");
  if (scheme != std::string_view::npos && scheme > 0) {
    const std::string_view rest = origin.substr(scheme + 3);
    const std::string_view name = name_in(rest.substr(0, rest.find('/')));
    if (rest.find('/') >= rest.size() - 1 &&
        (check_host_name(name) || is_address(std::string(name))))
      return {};
  }
  return invalid(fmt::format("{} is not an origin such as https://game.example, without a path",
                             quote(origin)));
}

Result<> check_host_name(std::string_view name) {
  const auto fits = [](char each) {
    return absl::ascii_isalnum(each) || std::string_view(".-_").contains(each);
  };
  if (!name.empty() && std::ranges::all_of(name, fits)) return {};
  return invalid(fmt::format(
      "{} is not a host name such as game.example, without a scheme or a port", quote(name)));
}

}  // namespace busbar::net
