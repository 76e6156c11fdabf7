#include "server/net/site.hpp"

#include <gtest/gtest.h>

namespace busbar::net {
namespace {

TEST(Site, OnAPublicAddressOnlyTheReportsAnswerToAnyName) {
  const Site site{.on_loopback = false, .reports = {{"/healthz", [] { return HttpResponse{}; }}}};
  const auto status_of = [&](std::string_view path) {
    return respond(site,
                   {.method = "GET", .path = path, .host = "busbar:7421", .wants_websocket = true})
        .status;
  };
  EXPECT_EQ(status_of("/healthz"), HttpStatus::ok);
  EXPECT_EQ(status_of("/"), HttpStatus::forbidden);
  EXPECT_EQ(status_of("/ws"), HttpStatus::forbidden);
}

}  // namespace
}  // namespace busbar::net
