#pragma once

#include <gmock/gmock.h>

#include "tests/integration/player.hpp"
#include "tests/integration/server.hpp"

namespace busbar::test {

// A running server with a new data folder. Each test ends by stopping it cleanly.
struct WithServer : testing::Test {
  TemporaryFolder data;
  Server server{data};

  void TearDown() override { server.stop(); }
};

}  // namespace busbar::test
