// Connections that break the protocol.

#include "tests/integration/fixture.hpp"
#include "tests/integration/raw_socket.hpp"

namespace busbar::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string header(size_t payload_bytes) {
  std::string bytes;
  append_frame_header(bytes, payload_bytes);
  return bytes;
}

std::string ping(uint64_t number) { return request_frame(number, client::request::ping()); }

// Each test ends with a bystander, who was there all along, playing on.
struct BadInput : WithServer {
  Player bystander{server, "bystander"};

  Error reason_for(const std::string& bytes) {
    RawSocket socket(server);
    socket.send(bytes);
    Error reason = socket.await_disconnect();
    EXPECT_THAT(reason.message, Not(IsEmpty()));
    return reason;
  }

  void TearDown() override {
    bystander.edit(power_line_to("lamp"));
    EXPECT_THAT(bystander.mismatches(), IsEmpty());
    WithServer::TearDown();
  }
};

TEST_F(BadInput, AMalformedFrame) {
  const std::string garbage = header(3) + "\xff\xff\xff";
  EXPECT_EQ(reason_for(garbage).code, ErrorCode::malformed);
  EXPECT_EQ(reason_for(hello_frame() + garbage).code, ErrorCode::malformed);
}

TEST_F(BadInput, AnOversizedFrame) {
  const size_t limit = bystander.client().connection().welcome()->max_frame_bytes();
  EXPECT_EQ(reason_for(hello_frame() + header(limit + 1)).code, ErrorCode::too_large);
  EXPECT_EQ(reason_for("GET / HTTP/1.1\r\n\r\n").code, ErrorCode::too_large);
}

TEST_F(BadInput, ABadHello) {
  EXPECT_EQ(reason_for(hello_frame("stranger", 0)).code, ErrorCode::unsupported);
  EXPECT_THAT(reason_for(hello_frame("")).message, HasSubstr("name"));
  EXPECT_THAT(reason_for(hello_frame("\x1b[2J")).message, Not(HasSubstr("\x1b")));
}

TEST_F(BadInput, AMissingOrRepeatedHello) {
  reason_for(ping(1));
  reason_for(hello_frame() + hello_frame());
}

TEST_F(BadInput, ARequestNumberThatDoesNotRise) {
  EXPECT_THAT(reason_for(hello_frame() + ping(5) + ping(5)).message, HasSubstr("number"));
}

TEST_F(BadInput, AFrameThatNeverEnds) {
  const RawSocket stalled(server);
  stalled.send(hello_frame() + header(100) + "half");
  bystander.catch_up();
}

}  // namespace
}  // namespace busbar::test
