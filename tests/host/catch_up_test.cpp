// The save and the batches with which a move begins.

#include "tests/host/rig.hpp"

namespace busbar::test {
namespace {

using CatchUp = Rig;

TEST_F(CatchUp, BeginsWhereItsSaveEndsEvenIfAnotherSaveCameBetween) {
  start();
  const auto hosted = host->find("world").value();
  const std::string copy = scratch.path / "copy.db";
  ASSERT_TRUE(host::await([&](host::Done<> done) {
    hosted->post([&, done = std::move(done)]() mutable {
      hosted->begin_catch_up(copy, std::move(done));
      hosted->step(1, [&](const Result<Tick>&) {});
      hosted->save(false, [](const Result<>&) {});
    });
  }));
  run_all({"setblock 0 0 0 lamp"});

  std::promise<uint64_t> first;
  hosted->post([&] { first.set_value(hosted->take_catch_up().value().at(0).batch.number); });
  storage::SaveFile file =
      storage::SaveFile::open(copy, storage::Access::write, settings.max_unpacked_bytes).value();
  EXPECT_EQ(first.get_future().get(), file.read_header().value().header.last_batch + 1);
}

}  // namespace
}  // namespace busbar::test
