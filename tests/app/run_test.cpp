// `busbar run`, as a process.

#include <gmock/gmock.h>

#include <csignal>
#include <fstream>

#include "common/text.hpp"
#include "tests/integration/server.hpp"

namespace busbar::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

struct Outcome {
  int status = 0;
  std::string output;
  std::string log;
};

Outcome busbar_run(std::vector<std::string> words, std::string_view input = "") {
  words.insert(words.begin(), {program("busbar"), "run"});
  Process process(std::move(words));
  process.write(input);
  process.close_input();
  const int status = process.await_exit();
  return {status, process.output(), process.log()};
}

std::string write_file(const std::filesystem::path& path, std::string_view text) {
  std::ofstream(path) << text;
  return path;
}

TEST(Run, AnswersEachCommandInALineOfJson) {
  const Outcome outcome = busbar_run({"--json", "-"}, "# nothing\n\nsetblock 0 0 0 wire\n");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.output, "{\"ok\":true,\"value\":1}\n");
  EXPECT_EQ(outcome.log, "");
}

TEST(Run, ReportsAFailedCommandGoesOnAndExits1) {
  const TemporaryFolder folder;
  const std::string script = write_file(folder.path() / "a.busbar", "\r\nxyzzy\r\ntick step\r\n");
  const Outcome outcome = busbar_run({script});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.log, script + ":2: unknown command 'xyzzy'\n");
  EXPECT_EQ(outcome.output, "tick 1\n");
}

TEST(Run, EndsAtStop) { EXPECT_EQ(busbar_run({"-"}, "stop\nxyzzy\n").status, 0); }

TEST(Run, Exits2WhenItCannotStart) {
  const TemporaryFolder folder;
  const std::string pack = write_file(folder.path() / "pack.toml", "[blocks.a]\nb = 1");
  const std::string absent = folder.path() / "absent";
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{}, "script is required"},
      {{"--fast", "-"}, "--fast"},
      {{absent}, absent + ": No such file"},
      {{folder.path()}, "a folder, not a script"},
      {{"--content", absent, "-"}, absent + ": No such file"},
      {{"--content", pack, "-"}, pack + ":2: unknown key 'b'"},
      {{"--data", pack, "-"}, pack},
  };
  for (const auto& [words, cause] : cases) {
    const Outcome outcome = busbar_run(words);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.log, HasSubstr(cause));
  }
}

TEST(Run, SavesToItsDataFolderEvenAfterAFailedCommand) {
  const TemporaryFolder data;
  const std::vector<std::string> words{"--data", data.path(), "-"};
  const Outcome first = busbar_run(words, "setblock 0 0 0 wire stored=3\nxyzzy\nhash\n");
  EXPECT_EQ(first.status, 1);
  EXPECT_EQ("1 block changed\n" + busbar_run(words, "hash\n").output, first.output);
}

TEST(Run, SavesWhenItIsInterrupted) {
  const TemporaryFolder data;
  Process process({program("busbar"), "run", "--data", data.path(), "-"});
  process.write("tick step 5\n");
  process.await_output("tick 5");
  process.signal(SIGINT);
  EXPECT_EQ(process.await_exit(), 1);
  EXPECT_THAT(busbar_run({"--data", data.path(), "-"}, "tick query").output, StartsWith("tick 5,"));
}

TEST(Demo, BuildsAPlantThatRunsOnWithoutSunOrBatteries) {
  const std::string demo = read_file(BUSBAR_SOURCE_DIR "/server/app/demo.busbar", 1 << 16).value();
  const Outcome outcome = busbar_run({"-"}, demo + R"(
    tick step 100
    scale solar_panel 0
    set 2 0 4 enabled false
    set 17 0 2 enabled false
    set 19 0 2 enabled false
    setblock 8 0 4 quarry
    tick step 2000
    expect 6 0 -1 efficiency 1
    expect 6 0 1 efficiency 1
    expect -5 0 6 efficiency 1
    audit)");
  EXPECT_EQ(outcome.status, 0) << outcome.log;
}

TEST(Demo, FeedsItsWorkshop) {
  const std::string demo = read_file(BUSBAR_SOURCE_DIR "/server/app/demo.busbar", 1 << 16).value();
  EXPECT_EQ(busbar_run({"-"}, demo + "tick step 200\nexpect 21 0 10 efficiency 1").status, 0);
}

TEST(Demo, HasTheThinWireThatItsHintPromises) {
  const std::string demo = read_file(BUSBAR_SOURCE_DIR "/server/app/demo.busbar", 1 << 16).value();
  EXPECT_THAT(busbar_run({"-"}, demo + "tick step 200\nwhy 14 0 9").output,
              HasSubstr("the contact at 12 0 7 is full"));
}

}  // namespace
}  // namespace busbar::test
