#include "server/cluster/membership/cluster_state.hpp"

#include <spdlog/spdlog.h>

#include "common/text.hpp"

namespace busbar::cluster {
namespace {

// Each node rewrites its node record more often than this, so a watch that is silent for longer is
// dead.
constexpr std::chrono::seconds longest_silence(60);
constexpr std::chrono::milliseconds reconnect_delay(250);
constexpr int max_roster_tries = 20;

Entry entry_of(const Ownership& record) {
  return {std::string(worlds_folder) + lower_case(record.name), to_value(record), record.revision};
}

std::unexpected<Error> overtaken(const Ownership& record) {
  return fail(ErrorCode::busy,
              fmt::format("another node has just changed the world {}", record.name));
}

}  // namespace

void ClusterState::start(std::function<void(const host::Roster&)> first_roster) {
  first_roster_ = std::move(first_roster);
  thread_ = std::jthread([this](const std::stop_token& stopped) { follow(stopped); });
}

// It starts afresh after each break, since etcd may have been compacted, restored or replaced.
void ClusterState::follow(const std::stop_token& stopped) {
  while (!stopped.stop_requested()) {
    const Result<Entries> all = etcd_.get_all();
    if (all) {
      publish(*all, ClusterView());
      set_freshness({});
      etcd_.watch(all->revision, {longest_silence, [&] { return stopped.stop_requested(); }},
                  [this](const Entries& changes) { publish(changes, *view()); });
    } else {
      set_freshness(std::unexpected(all.error()));
    }
    std::ignore = await([](const ClusterView&) { return false; }, reconnect_delay, stopped);
  }
}

void ClusterState::publish(const Entries& changes, ClusterView view) {
  const std::shared_ptr<const host::Roster> before = view.roster;
  apply(changes, view);
  if (view.roster != before && view.roster_revision != 0) {
    if (first_roster_) std::exchange(first_roster_, nullptr)(*view.roster);
    if (const Result<> written = accounts_.follow(view.roster); !written)
      spdlog::warn("this node's copy of the accounts is out of date: {}", written.error().message);
  }
  const std::scoped_lock lock(mutex_);
  view_ = std::make_shared<const ClusterView>(std::move(view));
  changed_.notify_all();
}

void ClusterState::set_freshness(Result<> freshness) {
  const std::scoped_lock lock(mutex_);
  freshness_ = std::move(freshness);
}

std::shared_ptr<const ClusterView> ClusterState::view() const {
  const std::scoped_lock lock(mutex_);
  return view_;
}

Result<> ClusterState::check_fresh() const {
  const std::scoped_lock lock(mutex_);
  return freshness_;
}

Result<std::shared_ptr<const ClusterView>> ClusterState::await(
    const std::function<bool(const ClusterView&)>& condition, host::Clock::duration limit,
    const std::stop_token& stopped) const {
  std::unique_lock lock(mutex_);
  if (changed_.wait_for(lock, stopped, limit, [&] { return condition(*view_); })) return view_;
  TRY(Result<>(freshness_));
  return fail(ErrorCode::unavailable, "etcd has not shown the change in time");
}

Result<> ClusterState::await_revision(Revision revision) const {
  TRY(await([&](const ClusterView& view) { return view.revision >= revision; }));
  return {};
}

Result<Ownership> ClusterState::replace(Ownership record) {
  const Entry entry = entry_of(record);
  const std::optional<Revision> revision = TRY(etcd_.commit({entry}, {entry}));
  TRY(await([&](const ClusterView& view) {
    return record_of(view, record.name).revision != record.revision;
  }));
  if (!revision) return overtaken(record);
  TRY(await_revision(*revision));
  record.revision = *revision;
  return record;
}

Result<> ClusterState::confirm(const Ownership& record) {
  if (TRY(etcd_.get(entry_of(record).key)).revision != record.revision) return overtaken(record);
  return {};
}

Result<> ClusterState::change_roster(const host::Accounts::Edit& edit) {
  const std::scoped_lock lock(roster_change_mutex_);
  for (int tries = 0; tries < max_roster_tries; ++tries) {
    TRY(check_fresh());
    const std::shared_ptr<const ClusterView> seen = view();
    host::Roster roster = seen->roster_revision != 0 ? *seen->roster : *accounts_.roster();
    TRY(edit(roster));

    // The guard goes with the last part, so that a first roster counts only once it is whole.
    std::vector<Entry> changes = changes_between(*seen->roster, roster);
    const Entry guard{std::string(roster_guard_key), host::random_hex(8), seen->roster_revision};
    std::optional<Revision> revision;
    do {
      const auto rest =
          changes.end() - std::min<ptrdiff_t>(std::ssize(changes), Etcd::max_changes - 1);
      std::vector<Entry> part(rest, changes.end());
      changes.erase(rest, changes.end());
      if (changes.empty()) part.insert(part.begin(), guard);
      revision = TRY(etcd_.commit({guard}, part));
    } while (revision && !changes.empty());
    if (revision) return await_revision(*revision);
    TRY(await(
        [&](const ClusterView& view) { return view.roster_revision != seen->roster_revision; }));
  }
  return fail(ErrorCode::busy, "other nodes keep changing the accounts; try again");
}

}  // namespace busbar::cluster
