#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "server/cluster/membership/cluster_state.hpp"
#include "server/cluster/membership/presence.hpp"
#include "server/cluster/ownership/copy_action.hpp"
#include "server/host/host.hpp"

namespace busbar::cluster {

// Looks after the copies of worlds on this node's volume, and has the host run just those that it
// owns. For any thread.
class Reconciler {
 public:
  // While it lives, no other thread does anything to the copy of that name.
  using Reservation = std::shared_ptr<void>;

  Reconciler(host::Host& host, ClusterState& cluster, const Presence& presence, std::string volume,
             std::string node)
      : host_(host),
        cluster_(cluster),
        presence_(presence),
        volume_(std::move(volume)),
        node_(std::move(node)) {}

  // Learns of the folders that have appeared.
  Result<> scan();
  // Carries out the action on each copy that is not reserved.
  void reconcile_all();
  // Of a world that the view gives to this volume, and that is not running. It succeeds if the
  // world is about to.
  [[nodiscard]] Result<> check_opening(const Ownership& record) const;

  [[nodiscard]] bool has_copy(std::string_view name) const { return find(name).has_value(); }

  Result<> create(const std::string& name, Simulation world);
  // Also takes a name that is free for the copy here, whatever its epoch and unless it is partial.
  Result<> load(const std::string& name);
  Result<> unload(const std::string& name);
  Result<> remove(const std::string& name);

  // It waits a little for one that is taken.
  Result<Reservation> reserve(const std::string& name);
  [[nodiscard]] bool is_reserved(std::string_view name) const;
  // Grants no more, and waits for those that there are.
  void stop();

  // The rest is for whoever has the name reserved.
  Result<> reconcile(const std::string& name);
  // Tells what the copy's save now says.
  void note(const std::string& name, Result<storage::CopyStatus> status);
  // Clears the way for a copy that arrives, and loses nothing.
  Result<> make_room(const std::string& name);
  // Fails unless this node has the world, loaded or not.
  [[nodiscard]] Result<Ownership> owned(const std::string& name) const;

  [[nodiscard]] std::filesystem::path folder_of(const std::string& name) const;

 private:
  struct Copy {
    std::string name;
    Result<storage::CopyStatus> status;
    std::string complaint;  // The last that was logged.
    host::Clock::time_point next_try;
  };

  Result<Reservation> reserve(const std::string& name, host::Clock::duration wait_limit);
  [[nodiscard]] std::optional<Copy> find(std::string_view name) const;
  [[nodiscard]] CopyAction action_on(storage::CopyStatus status, const Ownership& record) const;
  Result<> claim(const Copy& copy, const Ownership& record);
  Result<> serve(const Copy& copy, const Ownership& record);
  Result<> open(const std::string& name);
  Result<> discard(const Copy& copy);
  Result<> set_aside(const std::string& name, std::string_view reason);
  void forget(std::string_view name);
  [[nodiscard]] Error why_kept(const Copy& copy, const Ownership& record) const;

  host::Host& host_;
  ClusterState& cluster_;
  const Presence& presence_;
  const std::string volume_;
  const std::string node_;

  mutable std::mutex mutex_;
  std::condition_variable released_;
  std::map<std::string, Copy> copies_;  // Both by name in lower case.
  std::set<std::string> reserved_;
  bool stopped_ = false;
};

}  // namespace busbar::cluster
