// A builder's trigger: parsed, tested for some ticks, and its command run.

#include "server/simulation/edit_grammar.hpp"
#include "tests/fuzz/sample.hpp"

namespace busbar::fuzz {
namespace {

void run_rule(std::string_view text) {
  Inspected world = sample_world();
  Editor builder{"ada", Trust::builder, Box{{0, 0, 0}, {15, 15, 15}}, {.limit = 512}};
  if (!world.apply(builder, AddTrigger{"fuzz", std::string(text)})) return;

  for (int round = 0; round < 4; ++round) {
    world.advance(world->tick + 100);
    while (!world->triggers.commands.empty()) {
      const FiredCommand& command = world->triggers.commands.front();
      Editor editor = editor_of(command);
      editor.allowance.limit = builder.allowance.limit;
      if (const Result<Edit> edit = parse_edit(command.text)) {
        std::ignore = world.chunks_for(editor, *edit);
        std::ignore = world.apply(editor, *edit);
      }
      apply_as_host(world, CommandRan()).value();
    }
  }
  require_invariants(world);
}

}  // namespace
}  // namespace busbar::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  busbar::fuzz::run_rule({data, size});
  return 0;
}
