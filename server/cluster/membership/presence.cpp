#include "server/cluster/membership/presence.hpp"

#include <fmt/core.h>

#include "common/text.hpp"

namespace busbar::cluster {
namespace {

// Even an advert that has not changed is written this often, which shows each watch to be alive.
constexpr std::chrono::seconds longest_advert_life(20);

Entry advert_entry(const Advert& advert, Lease lease) {
  return {std::string(adverts_folder) + advert.volume, to_value(advert), 0, lease};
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
  TRY(write_advert());
  return {};
}

Result<> Presence::enter() {
  const Advert advert = describe_();
  const Entry mine = advert_entry(advert, *lease_);
  const Entry same_volume = TRY(etcd_.get(mine.key));
  if (same_volume.value) {
    if (const Advert other = TRY(parse_advert(same_volume)); other.lock != advert.lock) {
      standing_ = Standing::supplanted;
      return fail(ErrorCode::busy,
                  fmt::format("the node {} runs on this volume or on a copy of it, or its lease "
                              "has yet to run out",
                              printable(other.address.name)));
    }
  }
  standing_ = Standing::absent;
  const Entry same_name =
      TRY(etcd_.get(std::string(names_folder) + lower_case(advert.address.name)));
  if (same_name.value.value_or(advert.volume) != advert.volume) {
    return fail(ErrorCode::busy,
                fmt::format("another node is named {}, or its lease has yet to run out",
                            advert.address.name));
  }
  const std::optional<Revision> revision = TRY(
      etcd_.commit({same_volume, same_name}, {mine, {same_name.key, advert.volume, 0, *lease_}}));
  if (!revision) return fail(ErrorCode::busy, "another node took this name or volume first");
  written_ = {mine.key, mine.value, *revision};
  written_at_ = host::Clock::now();
  standing_ = Standing::present;
  return {};
}

Result<Revision> Presence::advertise() {
  const std::scoped_lock lock(mutex_);
  if (standing_ != Standing::present)
    return fail(ErrorCode::unavailable, "this node is not in the cluster at present");
  return write_advert();
}

// No one can have taken its place while the lease lives, and without the lease the write fails.
Result<Revision> Presence::write_advert() {
  const Entry now = advert_entry(describe_(), *lease_);
  if (now.value != written_.value || host::Clock::now() >= written_at_ + longest_advert_life) {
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
