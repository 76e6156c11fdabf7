#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>

#include "server/cluster/membership/records.hpp"

namespace busbar::cluster {

// Keeps this node's node record and its name in etcd, under a lease. For any thread.
class Presence {
 public:
  enum class Standing : uint8_t {
    absent,
    present,
    supplanted,  // Another process runs on a copy of this volume.
  };

  Presence(Etcd& etcd, size_t lease_seconds, std::function<NodeRecord()> describe)
      : etcd_(etcd), lease_seconds_(lease_seconds), describe_(std::move(describe)) {}

  [[nodiscard]] Standing standing() const { return standing_; }

  // Renews the lease, or enters if there is none. Call it several times in a lease's life.
  Result<> beat();
  // Writes the node record if it has changed, and gives its revision.
  Result<Revision> publish();
  void leave();

 private:
  Result<> enter();
  Result<Revision> write_record();

  Etcd& etcd_;
  size_t lease_seconds_;
  std::function<NodeRecord()> describe_;
  std::atomic<Standing> standing_ = Standing::absent;

  std::mutex mutex_;
  std::optional<Lease> lease_;
  Entry written_;
  host::Clock::time_point written_at_;
};

}  // namespace busbar::cluster
