#include <gtest/gtest.h>

#include "common/arguments.hpp"

namespace busbar {
namespace {

Result<Position> read_position(std::string_view text, std::optional<Position> origin) {
  const Words words = split_words(text);
  return Arguments(words, origin).position();
}

TEST(Arguments, ReadPositionsFromAnOrigin) {
  EXPECT_EQ(read_position(" ~-3\t~ 7 \r\n", Position{10, 20, 30}).value(), (Position{7, 20, 7}));
  EXPECT_FALSE(read_position("0 ~1 0", Position{0, max_y, 0}));
  EXPECT_FALSE(read_position("0 ~ 0", std::nullopt));
  EXPECT_EQ(read_position("1 2", Position()).error().message, "Z is missing");
}

}  // namespace

}  // namespace busbar
