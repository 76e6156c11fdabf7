#include "server/net/admin/site.hpp"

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

TEST(Site, InAClusterThePagesOfTheOtherNodesMayConnect) {
  Site site{.allowed_hosts = {"game.example"}, .on_loopback = false};
  const auto lets_in = [&](std::string_view origin, std::string_view host = "10.0.0.2:7421") {
    return respond(site, {.method = "GET",
                          .path = "/ws",
                          .host = host,
                          .origin = origin,
                          .wants_websocket = true})
               .status != HttpStatus::forbidden;
  };
  EXPECT_FALSE(lets_in("https://game.example"));

  site.node_urls = {"https://n1.game.example", "http://127.0.0.1:7431"};
  EXPECT_TRUE(lets_in("https://game.example", "n1.game.example"));
  EXPECT_TRUE(lets_in("https://n1.game.example"));
  EXPECT_TRUE(lets_in("http://localhost:7431"));
  EXPECT_FALSE(lets_in("http://127.0.0.1:8000"));
  EXPECT_FALSE(lets_in("https://n1.game.example.other.example"));
  EXPECT_FALSE(lets_in("null"));
  EXPECT_FALSE(lets_in("https://other.example", "other.example"));
}

}  // namespace
}  // namespace busbar::net
