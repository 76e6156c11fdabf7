// A builder's trigger: parsed, tested for some ticks, and its command run.

#include "tests/fuzz/sample.hpp"

namespace busbar::fuzz {
namespace {

void run_rule(std::string_view text) {
  const auto world = sample_world();
  const Editor builder{"ada", false, Box{{0, 0, 0}, {15, 15, 15}}, {.limit = 512}};
  if (!add_trigger(*world, builder, {}, "fuzz", text)) return;

  for (int round = 0; round < 4; ++round) {
    advance(*world, world->tick + 100);
    while (!world->triggers.commands.empty()) {
      const FiredCommand& command = world->triggers.commands.front();
      Editor editor = editor_of(command);
      editor.allowance = builder.allowance;
      std::ignore = needs_of(*world, command);
      std::ignore = run_command(*world, editor, command.text, [](auto) { return Result<>(); });
      finish_command(*world, {});
    }
  }
  require_balance(*world);
}

}  // namespace
}  // namespace busbar::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  busbar::fuzz::run_rule({data, size});
  return 0;
}
