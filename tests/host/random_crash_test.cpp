// Random links, moves and undos on a host that crashes, against the same commands on one that does
// not. --gtest_random_seed=N tries others.

#include <fmt/core.h>

#include <random>

#include "tests/host/rig.hpp"
#include "tests/simulation/kit/census.hpp"

namespace busbar::test {
namespace {

std::vector<std::string> random_commands(size_t count) {
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[random() % choices.size()];
  };
  // Two places in each of three chunks.
  const auto place = [&] {
    return pick({"1 0 0", "3 0 0", "17 0 0", "19 0 0", "33 0 0", "35 0 0"});
  };
  std::vector<std::string> lines{"world option restore_contents true"};
  while (lines.size() < count) {
    const char* here = place();
    const char* there = place();
    const char* type = pick({"pylon", "pylon", "pylon", "substation", "battery stored=70", "air"});
    const char* chunk = pick({"0 0", "1 0", "2 0"});
    const std::array choices{fmt::format("setblock {} {}", here, type),
                             fmt::format("link {} {}", here, there),
                             fmt::format("link {} {}", there, here),
                             fmt::format("{} {} {}", pick({"link", "unlink"}), here, there),
                             fmt::format("move {0} {0} {1}", here, there),
                             fmt::format("chunk unpin {}", chunk),
                             std::string(pick({"undo", "undo", "redo", "tick step 3"}))};
    lines.push_back(choices[random() % choices.size()]);
  }
  return lines;
}

using RandomCrashes = Rig;

TEST_F(RandomCrashes, LoseNoLinkMoveOrRefund) {
  const std::vector<std::string> lines = random_commands(400);
  const auto answer_and_state = [&](const std::string& line) {
    const std::string answer = run(line);
    return answer + run("hash") + run("audit");
  };
  start();
  std::vector<std::string> expected;
  Census census;
  for (const std::string& line : lines) {
    expected.push_back(answer_and_state(line));
    census.count(line.substr(0, line.find(' ')), !expected.back().starts_with("error: "));
  }
  EXPECT_THAT(census.rarer_than(1), testing::IsEmpty());
  stop();
  std::filesystem::remove_all(data);

  start();
  for (size_t i = 0; i < lines.size(); ++i) {
    ASSERT_EQ(answer_and_state(lines[i]), expected[i]) << "command " << i << ": " << lines[i];
    if (i % 7 == 0) run_all({"save-all flush"});
    if (i % 19 != 0) continue;
    crash();
    start();
  }
  stop();
  EXPECT_THAT(problems_in(data), testing::IsEmpty());
}

}  // namespace
}  // namespace busbar::test
