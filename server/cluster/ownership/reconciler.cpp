#include "server/cluster/ownership/reconciler.hpp"

#include <spdlog/spdlog.h>

#include "common/text.hpp"

namespace busbar::cluster {

using storage::CopyStatus;

std::filesystem::path Reconciler::folder_of(const std::string& name) const {
  return storage::world_folder(host_.settings().data, name);
}

Result<Reconciler::Reservation> Reconciler::reserve(const std::string& name) {
  return reserve(name, std::chrono::seconds(2));
}

Result<Reconciler::Reservation> Reconciler::reserve(const std::string& name,
                                                    host::Clock::duration wait_limit) {
  const std::string key = lower_case(name);
  std::unique_lock lock(mutex_);
  if (!released_.wait_for(lock, wait_limit, [&] { return !reserved_.contains(key); })) {
    return fail(ErrorCode::busy,
                fmt::format("the world {} is being moved, opened or closed; try again", name));
  }
  if (stopped_) return fail(ErrorCode::unavailable, fmt::format("the node {} is stopping", node_));
  reserved_.insert(key);
  return Reservation(nullptr, [this, key](void* /*none*/) {
    const std::scoped_lock again(mutex_);
    reserved_.erase(key);
    released_.notify_all();
  });
}

bool Reconciler::is_reserved(std::string_view name) const {
  const std::scoped_lock lock(mutex_);
  return reserved_.contains(lower_case(name));
}

void Reconciler::stop() {
  std::unique_lock lock(mutex_);
  stopped_ = true;
  released_.wait(lock, [this] { return reserved_.empty(); });
}

std::optional<Reconciler::Copy> Reconciler::find(std::string_view name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = copies_.find(lower_case(name));
  return found != copies_.end() ? std::optional(found->second) : std::nullopt;
}

void Reconciler::note(const std::string& name, Result<CopyStatus> status) {
  const std::scoped_lock lock(mutex_);
  Copy& copy = copies_[lower_case(name)];
  copy.name = name;
  copy.status = std::move(status);
}

void Reconciler::forget(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  copies_.erase(lower_case(name));
}

Result<> Reconciler::scan() {
  std::set<std::string> present;
  for (const std::string& name : TRY(storage::list_worlds(host_.settings().data))) {
    if (!present.insert(lower_case(name)).second)
      return invalid(fmt::format("two worlds are named {}, in different letter case", name));
    const Result<Reservation> reserved = reserve(name, {});
    // Since the listing it may have gone, and since the last scan been replaced.
    std::error_code absent;
    if (reserved && !host_.entry(name) && std::filesystem::exists(folder_of(name), absent))
      note(name, storage::read_copy_status(folder_of(name)));
  }
  return {};
}

void Reconciler::reconcile_all() {
  std::vector<std::string> names;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [key, copy] : copies_) {
      if (copy.next_try <= host::Clock::now()) names.push_back(key);
    }
  }
  for (const std::string& name : names) {
    const Result<Reservation> reserved = reserve(name, {});
    if (!reserved) continue;
    const Result<> outcome = reconcile(name);
    const std::string complaint = outcome ? "" : outcome.error().message;
    const std::scoped_lock lock(mutex_);
    const auto copy = copies_.find(name);
    if (copy != copies_.end() && std::exchange(copy->second.complaint, complaint) != complaint &&
        !outcome) {
      spdlog::warn("{}: {}", copy->second.name, complaint);
    }
  }
}

CopyAction Reconciler::action_on(CopyStatus status, const Ownership& record) const {
  return action_for(status, record, volume_,
                    record.volume != volume_ && is_loaded(*cluster_.view(), record));
}

Result<> Reconciler::reconcile(const std::string& name) {
  if (const std::optional<Copy> known = find(name); known && !known->status)
    note(known->name, storage::read_copy_status(folder_of(known->name)));
  const std::optional<Copy> copy = find(name);
  if (!copy) return {};
  const Ownership record = record_of(*cluster_.view(), copy->name);
  const Presence::Standing standing = presence_.standing();
  const CopyAction action = action_on(TRY(Result<CopyStatus>(copy->status)), record);
  if (standing == Presence::Standing::supplanted ||
      (action != CopyAction::serve && action != CopyAction::claim)) {
    host_.let_go(name, {ErrorCode::unavailable, "this node no longer owns the world"});
  }
  if (standing != Presence::Standing::present || !cluster_.check_fresh()) return {};

  switch (action) {
    case CopyAction::serve: return serve(*copy, record);
    case CopyAction::claim: return claim(*copy, record);
    case CopyAction::hand_over:
      TRY(cluster_.replace(handed_over(record)));
      spdlog::info("{}: handed over to {}, which ends its move", record.name, record.next_node);
      return {};
    case CopyAction::discard: return discard(*copy);
    case CopyAction::set_aside: return set_aside(copy->name, why_kept(*copy, record).message);
    case CopyAction::keep: return std::unexpected(why_kept(*copy, record));
  }
  std::unreachable();
}

Result<> Reconciler::serve(const Copy& copy, const Ownership& record) {
  if (!host_.entry(copy.name)) {
    TRY(cluster_.confirm(record));  // The view may lag, and this copy be an old one.
    if (copy.status->state != CopyStatus::State::held) {
      TRY(storage::write_copy_status(folder_of(copy.name), {record.epoch}));
      note(copy.name, CopyStatus{record.epoch});
    }
    TRY(open(copy.name));
  }
  // This copy was not given up, so a move that is on record has failed.
  if (record.is_moving() || record.node != node_)
    TRY(cluster_.replace(owned_by(record, volume_, node_, record.epoch)));
  return {};
}

// The save comes first. A crash between the two then leaves a copy that claims again.
Result<> Reconciler::claim(const Copy& copy, const Ownership& record) {
  const CopyStatus status{std::max(copy.status->epoch, record.last_epoch + 1)};
  if (!host_.entry(copy.name)) TRY(storage::write_copy_status(folder_of(copy.name), status));
  note(copy.name, status);
  Ownership claimed = owned_by(record, volume_, node_, status.epoch);
  claimed.name = copy.name;
  claimed.first_epoch = status.epoch;
  TRY(cluster_.replace(claimed));
  return host_.entry(copy.name) ? Result<>() : open(copy.name);
}

// A failure that may pass is tried again, for a tenth of the time. Damage waits for an operator.
Result<> Reconciler::open(const std::string& name) {
  const host::Clock::time_point start = host::Clock::now();
  Result<> opened = host_.take_on(name);
  if (opened || opened.error().code != ErrorCode::unavailable) return opened;
  host_.let_go(name, opened.error());
  const std::scoped_lock lock(mutex_);
  copies_[lower_case(name)].next_try = start + 10 * (host::Clock::now() - start);
  return opened;
}

Result<> Reconciler::discard(const Copy& copy) {
  TRY(host_.check_saving());
  TRY(storage::delete_world(host_.settings().data, copy.name));
  forget(copy.name);
  return {};
}

Result<> Reconciler::set_aside(const std::string& name, std::string_view reason) {
  TRY(host_.check_saving());
  const auto aside = TRY(storage::set_world_aside(host_.settings().data, name));
  spdlog::warn("{}: {}; it is now {}", name, reason, aside.string());
  forget(name);
  return {};
}

Result<> Reconciler::make_room(const std::string& name) {
  std::error_code absent;
  std::ignore = reconcile(name);
  const std::string known = find(name).value_or(Copy{name}).name;
  if (host_.entry(name)) return invalid(fmt::format("the world {} exists already", name));
  if (std::filesystem::exists(folder_of(known), absent))
    TRY(set_aside(known, "an older copy was in the way"));
  forget(name);
  return {};
}

Error Reconciler::why_kept(const Copy& copy, const Ownership& record) const {
  const auto because = [&](std::string_view reason) {
    return Error{ErrorCode::unavailable, fmt::format("the copy of {} on {} is not served, as {}",
                                                     copy.name, node_, reason)};
  };
  if (copy.status->state == CopyStatus::State::given_up) return because("it was given up");
  if (copy.status->state != CopyStatus::State::held) return because("its move has not ended");
  if (!record.exists()) return because("the world was deleted");
  return because(fmt::format(
      "it has epoch {}, and the world has epoch {} on {}", copy.status->epoch, record.epoch,
      record.volume == volume_ ? "this volume" : "the volume of " + record.node));
}

Result<> Reconciler::check_opening(const Ownership& record) const {
  const std::optional<Copy> copy = find(record.name);
  if (!copy) {
    return fail(ErrorCode::unavailable,
                fmt::format("the world {} is unavailable, as the volume of {} lacks it",
                            record.name, node_));
  }
  const CopyAction action = action_on(TRY(Result<CopyStatus>(copy->status)), record);
  if (action != CopyAction::serve && action != CopyAction::hand_over)
    return std::unexpected(why_kept(*copy, record));
  return {};
}

Result<Ownership> Reconciler::owned(const std::string& name) const {
  Ownership record = TRY(find_world(*cluster_.view(), name));
  if (record.volume != volume_)
    return fail(ErrorCode::busy, fmt::format("the world {} has just moved; try again", name));
  if (host_.entry(name)) return record;
  TRY(check_opening(record));
  return std::unexpected(host::absence({name}));
}

Result<> Reconciler::create(const std::string& name, Simulation world) {
  TRY(check_name(name, "a world's name"));
  const Reservation reserved = TRY(reserve(name));
  const Ownership record = record_of(*cluster_.view(), name);
  if (record.exists()) return invalid(fmt::format("the world {} exists already", record.name));
  TRY(cluster_.confirm(record));
  TRY(make_room(name));
  TRY(storage::create_world(host_.settings().data, name, world));
  const Copy copy{name, CopyStatus{}};
  Result<> claimed = claim(copy, record);
  if (claimed || claimed.error().code != ErrorCode::busy) return claimed;
  TRY(discard(copy));
  return invalid(fmt::format("the world {} exists already", name));
}

Result<> Reconciler::load(const std::string& name) {
  TRY(check_name(name, "a world's name"));
  TRY(scan());
  const Reservation reserved = TRY(reserve(name));
  const std::optional<Copy> copy = find(name);
  const Ownership record = record_of(*cluster_.view(), name);
  if (copy && !record.exists()) {
    const CopyStatus::State state = TRY(Result<CopyStatus>(copy->status)).state;
    // Unless an operator has written off the owner, one may be about to tell an empty etcd.
    const bool is_written_off = record.last_epoch > 0;
    if (state == CopyStatus::State::arriving ||
        (state == CopyStatus::State::given_up && !is_written_off))
      return std::unexpected(why_kept(*copy, record));
    return claim(*copy, record);
  }
  if (!host_.entry(name)) TRY(reconcile(name));
  TRY(owned(name));
  return host_.take_on(copy->name);
}

Result<> Reconciler::unload(const std::string& name) {
  const Reservation reserved = TRY(reserve(name));
  TRY(owned(name));
  return host_.unload(name);
}

// etcd comes first. A crash between the two then leaves a copy that is not served.
Result<> Reconciler::remove(const std::string& name) {
  const Reservation reserved = TRY(reserve(name));
  const Ownership record = TRY(owned(name));
  TRY(cluster_.replace(deleted(record)));
  TRY(host_.remove(name));
  forget(name);
  return {};
}

}  // namespace busbar::cluster
