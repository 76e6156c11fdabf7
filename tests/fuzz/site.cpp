// An HTTP request's path, Host and Origin, one to a line. Beast parses the rest.

#include "server/net/admin/site.hpp"

#include <absl/strings/str_split.h>

#include <cstdlib>

#include "common/text.hpp"

namespace busbar::fuzz {
namespace {

void run_request(const std::vector<std::string>& lines) {
  if (lines.size() < 2) return;
  net::HttpRequest request{"GET", lines[0], lines[1], std::nullopt, true};
  if (lines.size() > 2) request.origin = lines[2];
  std::ignore = net::check_host_name(request.host);
  const net::HttpResponse response = respond(net::Site{.allowed_hosts = {"localhost"}}, request);
  if (response.status == net::HttpStatus::forbidden) {
    if (response.body.find('\n') != response.body.size() - 1) std::abort();
  } else if (request.origin && !lower_case(lines[2]).ends_with("://" + lower_case(lines[1]))) {
    std::abort();
  }
}

}  // namespace
}  // namespace busbar::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  busbar::fuzz::run_request(absl::StrSplit(absl::string_view(data, size), '\n'));
  return 0;
}
