#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/host/host.hpp"
#include "server/simulation/content.hpp"
#include "tests/storage/kit/files.hpp"

namespace busbar::console {
class Registry;
}

namespace busbar::test {

// A host on a data folder of its own, with a frozen clock, a console and a record of its log.
class Rig : public testing::Test {
 protected:
  Rig();
  ~Rig() override;

  // Both throw if they fail.
  void start();
  void stop();
  // Leaves the folder as a kill would. The host must be idle.
  void crash();
  // Why the host does not start.
  std::string refusal();

  // The command's value, or "error: " and its message. Any thread may call it.
  std::string run(std::string_view line);
  // Each must succeed.
  void run_all(std::initializer_list<std::string_view> lines);

  [[nodiscard]] std::string log() const;
  void await_log(std::string_view text) const;

  // What `busbar check` finds wrong with a data folder's world.
  static std::vector<std::string> problems_in(const std::filesystem::path& folder);

  const Scratch scratch;
  const std::filesystem::path data = scratch.path / "data";
  const std::filesystem::path save = data / "worlds/world/save.db";
  const std::filesystem::path journal = data / "worlds/world/journal.db";
  host::HostConfig settings{
      .data = data, .content = default_content(), .frozen = true, .autosave_seconds = 0};
  std::unique_ptr<host::Host> host;

 private:
  class Log;
  std::shared_ptr<Log> log_;
  std::unique_ptr<console::Registry> commands_;
};

MATCHER_P(fails_with, text, "") {
  return arg.starts_with("error: ") && arg.find(text) != std::string::npos;
}

MATCHER(succeeds, "") { return !arg.starts_with("error: "); }

}  // namespace busbar::test
