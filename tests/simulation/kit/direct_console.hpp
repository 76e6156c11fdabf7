#pragma once

// The console's commands on a world that has no server, and whose chunks are all in memory.

#include "server/codec/blueprint.hpp"
#include "server/console/world/dispatch.hpp"

namespace busbar::console {

class DirectAccess final : public WorldAccess {
 public:
  explicit DirectAccess(Simulation& world) : world_(world) {}

  Result<Answer> look(const Work& work) override { return work(world_); }

  Result<Answer> change(const Edit& /*edit*/, const Work& work) override {
    Result<Answer> answer = work(world_);
    world_.unload_unused();
    return answer;
  }

  Result<> watch(const Watch& /*watch*/) override { return invalid("nobody listens"); }
  void unwatch() override {}

  [[nodiscard]] Result<std::string> to_text(const Blueprint& blueprint) const override {
    return codec::export_blueprint(blueprint);
  }
  [[nodiscard]] Result<Blueprint> from_text(std::string_view text) const override {
    return codec::import_blueprint(text);
  }

 private:
  Simulation& world_;
};

inline Result<Answer> run_command(Simulation& world, std::string_view line) {
  WorldCommands commands;
  for (const auto group :
       {block_commands, library_commands, chunk_commands, network_commands, bottleneck_commands})
    std::ranges::move(group(), std::back_inserter(commands));
  const Words words = words_of(line);
  DirectAccess access(world);
  return words.empty() ? Answer() : dispatch<WorldAccess>(commands, access, words);
}

}  // namespace busbar::console
