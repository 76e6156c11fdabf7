#include "server/console/input.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <memory>
#include <thread>

namespace busbar::console {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// An error stands in the place of its line.
std::vector<std::string> lines_of(const std::string& bytes) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::tmpfile(), std::fclose);
  EXPECT_EQ(pwrite(fileno(file.get()), bytes.data(), bytes.size(), 0), std::ssize(bytes));
  const Wakeup wakeup;
  LineReader reader(fileno(file.get()), wakeup);
  std::vector<std::string> lines;
  while (const auto line = reader.next()) lines.push_back(*line ? **line : line->error().message);
  return lines;
}

TEST(LineReader, TakesAnyLineEndAndDropsAByteOrderMark) {
  EXPECT_THAT(lines_of("\xEF\xBB\xBFone\r\ntwo\n\nthree\r\r\nlast"),
              ElementsAre("one", "two", "", "three", "", "last"));
  EXPECT_THAT(lines_of("one\r\n"), ElementsAre("one"));
  EXPECT_THAT(lines_of(""), IsEmpty());
}

TEST(LineReader, GoesOnAfterALineThatIsTooLongOrNotText) {
  const std::string longest(max_line_bytes, 'x');
  EXPECT_THAT(lines_of(longest + "\n" + longest + "x\nh\0i\0\nnext"s),
              ElementsAre(longest, HasSubstr("longer than"), HasSubstr("UTF-16"), "next"));
}

TEST(LineReader, GivesUpHalfALineWhenTheDoorbellCloses) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  ASSERT_EQ(write(ends[1], "stop\nworld del", 14), 14);
  Wakeup wakeup;
  LineReader reader(ends[0], wakeup);
  EXPECT_EQ(reader.next().value().value(), "stop");
  const std::jthread closer([&] { wakeup.close(); });
  EXPECT_FALSE(reader.next());
  for (const int end : ends) close(end);
}

}  // namespace
}  // namespace busbar::console
