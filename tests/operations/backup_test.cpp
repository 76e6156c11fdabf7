// The backup that Minecraft's tools make: a plain copy of the folder, between RCON commands.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>

#include "tests/integration/player.hpp"
#include "tests/operations/clients.hpp"

namespace busbar::test {
namespace {

namespace fs = std::filesystem;

constexpr size_t pieces_a_file = 6;

// Like tar, it takes as much of each file as there was when it came to it.
void copy_slowly(const fs::path& from, const fs::path& to, bool backwards,
                 const std::function<void()>& meanwhile) {
  std::vector<fs::path> paths(fs::recursive_directory_iterator(from), {});
  std::erase_if(paths, [](const fs::path& path) { return fs::is_directory(path); });
  std::ranges::sort(paths);
  if (backwards) std::ranges::reverse(paths);
  for (const fs::path& path : paths) {
    const fs::path copy = to / path.lexically_relative(from);
    fs::create_directories(copy.parent_path());
    std::ifstream source(path);
    std::ofstream target(copy);
    const size_t size = fs::file_size(path);
    for (size_t left = size; left > 0;) {
      std::string piece(std::min(left, size / pieces_a_file + 1), '\0');
      source.read(piece.data(), std::ssize(piece));
      target.write(piece.data(), source.gcount());
      left -= piece.size();
      meanwhile();
    }
  }
}

using SlowCopy = testing::TestWithParam<bool>;

TEST_P(SlowCopy, PassesTheCheckThoughEditsAndSavesGoOn) {
  const TemporaryFolder data;
  const TemporaryFolder copy;
  Server server(data, configured(data, "autosave_seconds = 1\nlimits.journal_effects = 2"),
                password);
  Player player(server, "player");
  player.edit(power_line_to("battery"));
  const RconSocket admin(server);
  admin.log_in();

  // Each round fills new chunks, and makes one line of wire a block longer.
  int rounds = 0;
  const auto build = [&] {
    server.command(fmt::format("fill 0 20 {0} 63 21 {0} battery stored={1}", 16 * rounds, rounds));
    player.edit({client::edit::place({rounds++, 40, 0}, "wire")});
    admin.run("save-all");
  };
  while (rounds < 10) build();
  EXPECT_EQ(admin.run("save-on"), "Automatic saving is now enabled");
  EXPECT_EQ(admin.run("save-off"), "Automatic saving is now disabled");
  EXPECT_EQ(admin.run("save-all flush"), "Saved the game");
  copy_slowly(data.path(), copy.path(), GetParam(), build);
  EXPECT_EQ(admin.run("save-on"), "Automatic saving is now enabled");
  server.stop();

  Process check({program("busbar"), "check", copy.path()});
  ASSERT_EQ(check.await_exit(), 0) << check.output() << check.log();
  Server restored(copy);
  const int kept = restored.command("get 0 40 0 size");
  EXPECT_GE(kept, 10);
  EXPECT_EQ(restored.command(fmt::format("get 63 21 {} stored", 16 * (kept - 1))),
            fmt::format("{}.000", kept - 1));
  restored.command("audit");
  restored.stop();
}

INSTANTIATE_TEST_SUITE_P(, SlowCopy, testing::Bool(),
                         [](const testing::TestParamInfo<bool>& order) {
                           return order.param ? "SaveFirst" : "JournalFirst";
                         });

}  // namespace
}  // namespace busbar::test
