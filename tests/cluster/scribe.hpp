#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include "sdk/cpp/client.hpp"
#include "tests/cluster/cluster.hpp"

namespace busbar::test {

// A player who edits the default world all the time, and remembers what was acknowledged. Each
// request places a new wire and inserts 1 into a battery, which so counts the requests that ran.
// After a lost connection it tries the next node.
class Scribe {
 public:
  // Each scribe of a test needs a `row` of its own. It returns once it has made an edit.
  explicit Scribe(const Cluster& cluster, size_t first_node = 0, int32_t row = 0);

  void await_more_edits(size_t count = 3) const;
  [[nodiscard]] size_t connections() const { return connections_; }

  // Stops, and expects that node to have each acknowledged edit, and none twice.
  void expect_all_at(const Server& owner);

 private:
  Result<> write(const std::stop_token& stopped, uint16_t port);
  [[nodiscard]] Position counter() const { return {-8, 100 * row_, -8}; }
  [[nodiscard]] Position wire(size_t number) const;

  int32_t row_;
  std::vector<bool> acknowledged_;  // One for each request that was sent.
  std::atomic<size_t> edits_ = 0;
  std::atomic<size_t> connections_ = 0;
  std::jthread thread_;
};

// Five bots, who have begun to play once it is made.
class Bots {
 public:
  Bots(const Server& entrance, int seconds);

  // Their report. Throws after a mismatch or a disconnect.
  nlohmann::json await_report();

 private:
  Process process_;
};

}  // namespace busbar::test
