#include "common/wire.hpp"

#include <gtest/gtest.h>

#include "common/framing.hpp"

namespace busbar {
namespace {

TEST(Wire, TotalsPassSixtyFourBits) {
  for (const Wide amount : {Wide{0}, Wide{-5}, Wide{1} << 100, -(Wide{1} << 100) - 1}) {
    v1::Total total;
    encode(amount, total);
    EXPECT_EQ(decode(total), amount);
  }
}

TEST(Wire, BlocksKeepTheirSettings) {
  Block block{.type = 7, .facing = Face::east, .enabled = false};
  block.set_mode(Face::down, FaceMode::out);
  v1::Block message;
  encode(block, message);
  EXPECT_EQ(message.facing(), v1::FACE_EAST);
  EXPECT_EQ(message.down(), v1::FACE_MODE_OUT);
  EXPECT_EQ(decode(message), block);
  EXPECT_EQ(decode(v1::Block{}), Block{});
}

TEST(Framing, FramesSurviveAnyCutOfTheStream) {
  const std::vector<std::string> sent{"first", "", std::string(300, 'x')};
  std::string stream;
  for (const std::string& payload : sent) {
    append_frame_header(stream, payload.size());
    stream += payload;
  }
  for (size_t step = 1; step <= stream.size(); ++step) {
    FrameReader reader(300);
    std::vector<std::string> received;
    for (size_t at = 0; at < stream.size(); at += step) {
      reader.feed(std::string_view(stream).substr(at, step));
      while (const auto frame = reader.next().value()) received.emplace_back(*frame);
    }
    EXPECT_EQ(received, sent);
  }
}

TEST(Framing, AnOversizedFrameFailsOnItsHeader) {
  FrameReader reader(1000);
  reader.feed("GET ");
  EXPECT_EQ(reader.next().error().code, ErrorCode::too_large);
}

}  // namespace
}  // namespace busbar
