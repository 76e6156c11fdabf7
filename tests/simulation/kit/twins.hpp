#pragma once

// Two worlds that must not differ, though one of them is restarted.

#include <gtest/gtest.h>

#include "server/storage/world_files.hpp"
#include "tests/simulation/kit/inspected.hpp"

namespace busbar {

// A world with its files, in memory.
class SavedWorld {
 public:
  explicit SavedWorld(const Content& pack);

  Inspected& operator*() { return *world_; }
  void commit();
  void save();
  // Saves this moment with whole pools, and calls `meanwhile` between the slices.
  void save_slowly(const std::function<void()>& meanwhile);
  // As after a crash: all that is left is the last save and what was committed since.
  void recover();

 private:
  void fetch_unloaded();

  storage::WorldFiles files_;
  std::optional<Inspected> world_;
};

testing::AssertionResult are_twins(const Inspected& a, const Inspected& b, Box arena);

}  // namespace busbar
