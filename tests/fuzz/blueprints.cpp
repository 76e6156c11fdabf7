// A blueprint string from a stranger: imported, pasted and undone.
//
// The input is tried as it is, and as a change to a valid string that keeps its checksum right.

#include <absl/strings/escaping.h>

#include "server/codec/blob.hpp"
#include "server/codec/blueprint.hpp"
#include "server/format/blueprint.hpp"
#include "tests/fuzz/sample.hpp"

namespace busbar::fuzz {
namespace {

constexpr uint64_t max_blocks = 512;

bool import_and_paste(std::string_view text) {
  const Result<Blueprint> blueprint = codec::import_blueprint(text, max_blocks);
  if (!blueprint) return false;
  Inspected world = sample_world();
  Editor builder{"ada", Trust::builder, Box{{0, 0, 0}, {15, 15, 15}}, {.limit = max_blocks}};
  if (!world.apply(builder, ImportBlueprint{"theirs", *blueprint})) return false;
  if (!world.apply(builder, Paste{"theirs", {1, 0, 0}, {1}, true})) return false;
  step(world, 2);
  builder.allowance = {};
  std::ignore = world.apply(builder, Revert{});
  step(world, 2);
  require_invariants(world);
  return true;
}

std::string changed_string(std::string_view input) {
  static const std::string valid = [] {
    Inspected world = sample_world();
    return format::serialize(format::write_blueprint, *world->blueprints.begin()->second);
  }();
  return "busbar1:" +
         absl::Base64Escape(seal(codec::BlobKind::blueprint, change_bytes(valid, input)));
}

}  // namespace
}  // namespace busbar::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace busbar::fuzz;
  static const bool pastes = import_and_paste(changed_string(""));
  require(pastes, "the unchanged string must paste");

  import_and_paste({data, size});
  import_and_paste(changed_string({data, size}));
  return 0;
}
