#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "server/cluster/membership/view.hpp"

namespace busbar::cluster {

// The cluster's shared state: a view of etcd that a thread keeps fresh, and the ways to change it.
// While etcd is away, the last view stands. For any thread.
class ClusterState {
 public:
  ClusterState(Etcd& etcd, host::Accounts& accounts) : etcd_(etcd), accounts_(accounts) {}

  // `first_roster` runs before the cluster's roster first replaces this node's.
  void start(std::function<void(const host::Roster&)> first_roster);
  void stop() { thread_ = {}; }

  [[nodiscard]] std::shared_ptr<const ClusterView> view() const;
  // Fails, with the reason, while the view is not being kept fresh.
  [[nodiscard]] Result<> check_fresh() const;
  [[nodiscard]] Result<std::vector<std::string>> alarms() const { return etcd_.alarms(); }

  // Gives the first view for which the condition holds.
  Result<std::shared_ptr<const ClusterView>> await(
      const std::function<bool(const ClusterView&)>& condition,
      host::Clock::duration limit = catch_up_time, const std::stop_token& stopped = {}) const;
  Result<> await_revision(Revision revision) const;

  // Puts the record in place of the one that it was made from, and gives it with its new revision
  // once the view shows it. It fails as `busy` if another came first.
  Result<Ownership> replace(Ownership record);
  // Fails unless etcd answers, and still has this record.
  Result<> confirm(const Ownership& record);

  // Where the cluster has no roster yet, it starts from this node's.
  Result<> change_roster(const host::Accounts::Edit& edit);

 private:
  static constexpr std::chrono::seconds catch_up_time{5};

  void follow(const std::stop_token& stopped);
  void publish(const Entries& changes, ClusterView view);
  void set_freshness(Result<> freshness);

  Etcd& etcd_;
  host::Accounts& accounts_;
  std::function<void(const host::Roster&)> first_roster_;
  std::mutex roster_change_mutex_;

  mutable std::mutex mutex_;
  mutable std::condition_variable_any changed_;
  std::shared_ptr<const ClusterView> view_ = std::make_shared<ClusterView>();
  Result<> freshness_ = fail(ErrorCode::unavailable, "etcd has not been reached yet");
  std::jthread thread_;
};

}  // namespace busbar::cluster
