#include "common/amount.hpp"

#include <gtest/gtest.h>

namespace busbar {
namespace {

std::string reread(std::string_view text) {
  const auto amount = parse_amount(text);
  return amount ? format_amount(*amount) : "refused";
}

TEST(Amount, ReadsWhatPeopleType) {
  EXPECT_EQ(reread("2"), "2.000");
  EXPECT_EQ(reread("+2."), "2.000");
  EXPECT_EQ(reread("-0.25"), "-0.250");
  EXPECT_EQ(reread(".001"), "0.001");
  EXPECT_EQ(reread("1.50000"), "1.500");
  EXPECT_EQ(reread("123456789012345678901234567890.123"), "123456789012345678901234567890.123");
}

TEST(Amount, RefusesWhatItCannotHoldExactly) {
  for (const char* text : {"", "-", ".", "0.0001", "1,5", "1e3", "1.2.3", "--1", "1 ", "nan",
                           "1234567890123456789012345678901234567890"}) {
    EXPECT_EQ(reread(text), "refused") << text;
  }
}

TEST(Level, KeepsItsValueWhenTheRateChanges) {
  Level level{.amount = 100, .rate = 5, .since = 10};
  level.set_rate(12, -1);
  EXPECT_EQ(level.at(12), 110);
  EXPECT_EQ(level.at(22), 100);
}

}  // namespace
}  // namespace busbar
