#include "server/net/transport/proxies.hpp"

#include <gmock/gmock.h>

namespace busbar::net {
namespace {

using namespace std::string_literals;

TEST(Proxies, AreBelievedOnlyAsFarAsTheyAreTrusted) {
  const std::vector proxies{parse_address_range("10.1.0.0/16").value(),
                            parse_address_range("fd00::/8").value()};
  const auto client = [&](const Peer& peer, const std::string& forwarded_for) {
    return identify(proxies, peer, {.shows_proxy = true, .forwarded_for = forwarded_for}).address;
  };
  const Peer proxy{"::ffff:10.1.2.3", Peer::Route::trusted_proxy};
  EXPECT_EQ(client(proxy, "192.0.2.1, 192.0.2.2, fd00::1"), "192.0.2.2");
  EXPECT_EQ(client(proxy, "nonsense"), proxy.address);
  EXPECT_EQ(client({"10.2.0.1"}, "192.0.2.1"), "10.2.0.1");
  EXPECT_FALSE(parse_address_range("10.0.0.0/33"));
}

TEST(ProxyHeader, NamesTheClientInEitherVersion) {
  const std::string text = "PROXY TCP6 2001:db8::1 ::1 5 7420\r\n";
  EXPECT_EQ(parse_proxy_header(text + "hello")->address, "2001:db8::1");
  EXPECT_EQ(parse_proxy_header(text + "hello")->bytes, text.size());

  const std::string binary =
      "\r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0c\xc0\0\x02\x01\x7f\0\0\x01\0\x05\0\x06"s;
  EXPECT_EQ(parse_proxy_header(binary + "hello")->address, "192.0.2.1");
  EXPECT_EQ(parse_proxy_header(binary + "hello")->bytes, binary.size());

  EXPECT_EQ(parse_proxy_header("GET / HTTP/1.1")->bytes, 0);
  for (const std::string& whole : {text, binary})
    EXPECT_FALSE(parse_proxy_header(whole.substr(0, whole.size() - 1)));
}

}  // namespace
}  // namespace busbar::net
