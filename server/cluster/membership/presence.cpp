#include "server/cluster/membership/presence.hpp"

#include <fmt/core.h>

#include "common/text.hpp"

namespace busbar::cluster {
namespace {

// Even a node record that has not changed is written this often, which shows each watch to be
// alive.
constexpr std::chrono::seconds longest_record_life(20);

Entry record_entry(const NodeRecord& node_record, Lease lease) {
  return {std::string(volumes_folder) + node_record.volume, to_value(node_record), 0, lease};
}

}  // namespace

Result<> Presence::beat() {
  const std::scoped_lock lock(mutex_);
  if (lease_ && !TRY(etcd_.renew(*lease_))) {
    lease_.reset();
    if (standing_ == Standing::present) standing_ = Standing::absent;
  }
  if (!lease_) lease_ = TRY(etcd_.grant(lease_seconds_));
  if (standing_ != Standing::present) return enter();
  TRY(write_record());
  return {};
}

Result<> Presence::enter() {
  const NodeRecord node_record = describe_();
  const Entry mine = record_entry(node_record, *lease_);
  const Entry same_volume = TRY(etcd_.get(mine.key));
  if (same_volume.value) {
    if (const NodeRecord other = TRY(parse_node_record(same_volume));
        other.lock != node_record.lock) {
      standing_ = Standing::supplanted;
      return fail(ErrorCode::busy,
                  fmt::format("the node {} runs on this volume or on a copy of it, or its lease "
                              "has yet to run out",
                              printable(other.address.name)));
    }
  }
  standing_ = Standing::absent;
  const Entry same_name =
      TRY(etcd_.get(std::string(names_folder) + lower_case(node_record.address.name)));
  if (same_name.value.value_or(node_record.volume) != node_record.volume) {
    return fail(ErrorCode::busy,
                fmt::format("another node is named {}, or its lease has yet to run out",
                            node_record.address.name));
  }
  const std::optional<Revision> revision = TRY(etcd_.commit(
      {same_volume, same_name}, {mine, {same_name.key, node_record.volume, 0, *lease_}}));
  if (!revision) return fail(ErrorCode::busy, "another node took this name or volume first");
  written_ = {mine.key, mine.value, *revision};
  written_at_ = host::Clock::now();
  standing_ = Standing::present;
  return {};
}

Result<Revision> Presence::publish() {
  const std::scoped_lock lock(mutex_);
  if (standing_ != Standing::present)
    return fail(ErrorCode::unavailable, "this node is not in the cluster at present");
  return write_record();
}

// No one can have taken its place while the lease lives, and without the lease the write fails.
Result<Revision> Presence::write_record() {
  const Entry now = record_entry(describe_(), *lease_);
  if (now.value != written_.value || host::Clock::now() >= written_at_ + longest_record_life) {
    written_.value.reset();  // If the answer is lost, etcd may have either.
    written_.revision = TRY(etcd_.commit({}, {now})).value_or(0);
    written_.value = now.value;
    written_at_ = host::Clock::now();
  }
  return written_.revision;
}

void Presence::leave() {
  const std::scoped_lock lock(mutex_);
  standing_ = Standing::absent;
  if (lease_) std::ignore = etcd_.revoke(*std::exchange(lease_, std::nullopt));  // Or it runs out.
}

}  // namespace busbar::cluster
