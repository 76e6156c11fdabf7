// A text as a server's configuration, and as a content pack, whose blocks are then put to work.

#include "server/app/config.hpp"
#include "server/format/header.hpp"
#include "tests/fuzz/sample.hpp"
#include "tests/simulation/kit/inspected.hpp"

namespace busbar::fuzz {
namespace {

void run_pack(Content pack) {
  Inspected world(std::make_shared<const Content>(std::move(pack)));
  for (TypeId type = 0; type < std::min<size_t>(world->content->types.size(), 16); ++type) {
    const Position position{type, 0, 0};
    fill(world, {position, position}, default_state(world.content(), type)).value();
  }
  step(world, 5);
  require_invariants(world);

  const auto saved = format::parse(
      format::serialize(format::write_header, take_image(world).header), format::read_header);
  require(saved && *saved->content == *world->content, "a pack must come back from a save");
}

}  // namespace
}  // namespace busbar::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  std::ignore = busbar::app::parse_config({data, size}, "busbar.toml");
  if (auto pack = busbar::parse_content({data, size}, "pack.toml")) {
    busbar::fuzz::run_pack(*std::move(pack));
  }
  return 0;
}
