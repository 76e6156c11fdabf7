#include "common/text.hpp"

#include <gtest/gtest.h>

namespace busbar {
namespace {

TEST(Text, PrintableEscapesWhatCouldForgeALineOrSteerATerminal) {
  EXPECT_EQ(printable("a\nb\x1b[2J"), R"(a\nb\x1b[2J)");
  EXPECT_EQ(printable("\xc2\x9b \xff"), R"(\x9b \xff)");
  EXPECT_EQ(printable("\xf5nk\xed\xa0\x80ü\xe4\xb8"), R"(\xf5nk\xed\xa0\x80ü\xe4\xb8)");
  EXPECT_EQ(printable(R"(Grüße "世界" \o/)"), R"(Grüße "世界" \o/)");
}

TEST(Text, SuggestsOnlyNearWords) {
  EXPECT_EQ(unknown("word", "FLIL", {"fill", "list"}).error().message,
            "unknown word 'FLIL'; did you mean 'fill'?");
  EXPECT_EQ(unknown("word", "banana", {"fill", "list"}).error().message, "unknown word 'banana'");
}

TEST(Text, IntegersAreWholeAndInRange) {
  EXPECT_EQ(parse_integer("+7", "N", -9, 9).value(), 7);
  EXPECT_EQ(parse_integer("-9", "N", -9, 9).value(), -9);
  for (const char* text : {"", "10", "1.0", "+-1", "1x", "99999999999999999999"}) {
    EXPECT_FALSE(parse_integer(text, "N", -9, 9)) << text;
  }
}

TEST(Text, NamesCannotBePaths) {
  EXPECT_TRUE(check_name("Nether_2-b", "a name"));
  for (const char* name : {"", "..", "a/b", "a b", "a\n", "123456789012345678901234567890123"}) {
    EXPECT_FALSE(check_name(name, "a name")) << name;
  }
}

TEST(Printable, LeavesTextAsTypedButForWhatSteersItsDisplay) {
  for (const char* text : {"a\u3000b", "a\u00a0b", "\u0645\u06cc\u200c\u0631",
                           "\U0001f468\u200d\U0001f469", "\U0001fae8"})
    EXPECT_EQ(printable(text), text);
  // NOLINTNEXTLINE(misc-misleading-bidirectional)
  EXPECT_EQ(printable("a\xe2\x80\xaeg\xe2\x80\xac\n"), R"(a\u202eg\u202c\n)");
  EXPECT_EQ(quote("a\u00a0b"), R"('a\xa0b')");
}

}  // namespace
}  // namespace busbar
