#include "server/host/persister.hpp"

#include <gmock/gmock.h>

namespace busbar::host {
namespace {

// An action sends a tick's messages one by one, and a later reply must not come between them.
TEST(Persister, FinishesAnActionBeforeItStartsTheNext) {
  Executor executor(1);
  Strand home(executor);
  Simulation world(std::make_shared<const Content>(default_content()));
  Persister persister("world", world, nullptr, home, {executor, executor});

  std::vector<int> order;
  persister.after_commit([&] {
    persister.after_commit([&] { order.push_back(2); });
    order.push_back(1);
  });
  EXPECT_THAT(order, testing::ElementsAre(1, 2));
}

}  // namespace
}  // namespace busbar::host
