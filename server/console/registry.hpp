#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/console/session.hpp"

namespace busbar::console {

// All commands, and the way from a line of text to one of them.
class Registry {
 public:
  // With `help` and the commands of this folder. Later folders add their own.
  Registry();
  Registry(const Registry&) = delete;  // `help` points at it.
  Registry& operator=(const Registry&) = delete;

  void add(Command command) { commands_.push_back(std::move(command)); }

  // Runs a line in a world of another node.
  using Forward = std::function<Result<Answer>(const host::WorldLocation&, std::string_view line)>;
  void set_forward(Forward forward) { forward_ = std::move(forward); }

  // Nothing for a blank line or a comment.
  std::optional<Result<Answer>> execute(Session& session, std::string_view line) const;

  // What the last word of the line, which may be empty, could become.
  [[nodiscard]] std::vector<std::string> complete(const Session& session,
                                                  std::string_view line) const;

 private:
  std::vector<Command> commands_;
  Forward forward_;
};

// The commands that need a server.
void add_clock_commands(Registry& registry);
void add_host_commands(Registry& registry);
void add_account_commands(Registry& registry);

}  // namespace busbar::console
