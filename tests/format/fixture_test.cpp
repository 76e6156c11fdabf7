// The snapshots of tests/fixtures, which every later version must read. If one of these fails, the
// code has broken games' saves: the fixtures and the values here never change.

#include <gmock/gmock.h>

#include "common/text.hpp"
#include "server/format/snapshot.hpp"
#include "tests/simulation/kit/inspected.hpp"

namespace busbar::format {
namespace {

std::string fixture(const std::string& name) {
  return read_file(BUSBAR_FIXTURES_DIR "/snapshots/" + name, 1 << 20).value();
}

TEST(SnapshotFixture, OfVersion1IsReadAndRuns) {
  Inspected world(read_world(fixture("world-1.bin"), Content()).value());
  EXPECT_EQ(world.hash(), 0xed518d98b990dbda);

  world.replace_chunk(read_chunk(fixture("chunk-1.bin"), world.content()).value().image);
  apply_as_host(world, ChangeChunks{ChangeChunks::Action::pin, {{2, 0}, {3, 0}}}).value();
  EXPECT_EQ(to_string(world.property({50, 0, 0}, "stored").value()), "12.500");
  step(world, 20);
  EXPECT_EQ(world.hash(), 0x56238853d4f3720b);
  EXPECT_THAT(world.validate(), testing::IsEmpty());
}

}  // namespace
}  // namespace busbar::format
