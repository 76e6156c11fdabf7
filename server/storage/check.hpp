#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/amount.hpp"

namespace busbar::storage {

struct WorldReport {
  Tick tick = 0;
  size_t chunks = 0;
  size_t batches = 0;  // In the journal, past the save.
  std::vector<std::string> problems;
};

// Tests the files' integrity, each checksum, and the ledger after a replay of the journal. It
// writes nothing, and can run beside a server.
WorldReport check_world(const std::filesystem::path& folder);

}  // namespace busbar::storage
