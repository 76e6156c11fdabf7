#pragma once

// Two worlds that must not differ, though one of them is restarted.

#include <gtest/gtest.h>

#include "server/storage/world_files.hpp"
#include "tests/simulation/kit/inspected.hpp"

namespace busbar {

// A world with its files, in memory.
class SavedWorld {
 public:
  // When its unloaded chunks are read back into memory.
  enum class Reading : uint8_t { ahead, on_demand };

  explicit SavedWorld(const Content& pack, Reading reading = Reading::ahead);

  Inspected& operator*() { return *world_; }
  // Like a host, it first reads the chunks that the edit asks for.
  Result<Outcome> apply(Editor editor, const Edit& edit);
  void commit();
  void save();
  // Saves this moment with whole pools, and calls `meanwhile` between the slices.
  void save_slowly(const std::function<void()>& meanwhile);
  // As after a crash: all that is left is the last save and what was committed since.
  void recover();

 private:
  void fetch_unloaded();
  // Tells whether any had to be read.
  bool fetch(std::vector<ChunkPos> chunks);

  storage::WorldFiles files_;
  Reading reading_;
  std::optional<Inspected> world_;
};

testing::AssertionResult are_twins(const Inspected& a, const Inspected& b, Box arena);

}  // namespace busbar
