#include "server/cluster/ownership/reconciler.hpp"

#include <spdlog/spdlog.h>

#include "common/text.hpp"

namespace busbar::cluster {

using storage::Custody;

std::filesystem::path Steward::folder_of(const std::string& name) const {
  return storage::world_folder(host_.settings().data, name);
}

Result<Steward::Reservation> Steward::reserve(const std::string& name) {
  return reserve(name, std::chrono::seconds(2));
}

Result<Steward::Reservation> Steward::reserve(const std::string& name,
                                              host::Clock::duration patience) {
  const std::string key = lower_case(name);
  std::unique_lock lock(mutex_);
  if (!released_.wait_for(lock, patience, [&] { return !reserved_.contains(key); })) {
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

bool Steward::is_reserved(std::string_view name) const {
  const std::scoped_lock lock(mutex_);
  return reserved_.contains(lower_case(name));
}

void Steward::stop() {
  std::unique_lock lock(mutex_);
  stopped_ = true;
  released_.wait(lock, [this] { return reserved_.empty(); });
}

std::optional<Steward::Copy> Steward::find(std::string_view name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = copies_.find(lower_case(name));
  return found != copies_.end() ? std::optional(found->second) : std::nullopt;
}

void Steward::note(const std::string& name, Result<Custody> custody) {
  const std::scoped_lock lock(mutex_);
  Copy& copy = copies_[lower_case(name)];
  copy.name = name;
  copy.custody = std::move(custody);
}

void Steward::forget(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  copies_.erase(lower_case(name));
}

Result<> Steward::scan() {
  std::set<std::string> present;
  for (const std::string& name : TRY(storage::list_worlds(host_.settings().data))) {
    if (!present.insert(lower_case(name)).second)
      return invalid(fmt::format("two worlds are named {}, in different letter case", name));
    const Result<Reservation> reserved = reserve(name, {});
    // Since the listing it may have gone, and since the last scan been replaced.
    std::error_code absent;
    if (reserved && !host_.entry(name) && std::filesystem::exists(folder_of(name), absent))
      note(name, storage::read_custody(folder_of(name)));
  }
  return {};
}

void Steward::settle_all() {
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
    const Result<> outcome = settle(name);
    const std::string complaint = outcome ? "" : outcome.error().message;
    const std::scoped_lock lock(mutex_);
    const auto copy = copies_.find(name);
    if (copy != copies_.end() && std::exchange(copy->second.complaint, complaint) != complaint &&
        !outcome) {
      spdlog::warn("{}: {}", copy->second.name, complaint);
    }
  }
}

Verdict Steward::verdict_on(Custody custody, const Ownership& record) const {
  return judge(custody, record, volume_,
               record.volume != volume_ && is_loaded(*board_.view(), record));
}

Result<> Steward::settle(const std::string& name) {
  if (const std::optional<Copy> known = find(name); known && !known->custody)
    note(known->name, storage::read_custody(folder_of(known->name)));
  const std::optional<Copy> copy = find(name);
  if (!copy) return {};
  const Ownership record = record_of(*board_.view(), copy->name);
  const Presence::Standing standing = presence_.standing();
  const Verdict verdict = verdict_on(TRY(Result<Custody>(copy->custody)), record);
  if (standing == Presence::Standing::supplanted ||
      (verdict != Verdict::serve && verdict != Verdict::claim)) {
    host_.let_go(name, {ErrorCode::unavailable, "this node no longer owns the world"});
  }
  if (standing != Presence::Standing::present || !board_.check_fresh()) return {};

  switch (verdict) {
    case Verdict::serve: return serve(*copy, record);
    case Verdict::claim: return claim(*copy, record);
    case Verdict::hand_over:
      TRY(board_.replace(handed_over(record)));
      spdlog::info("{}: handed over to {}, which ends its move", record.name, record.next_node);
      return {};
    case Verdict::discard: return discard(*copy);
    case Verdict::set_aside: return set_aside(copy->name, why_kept(*copy, record).message);
    case Verdict::keep: return std::unexpected(why_kept(*copy, record));
  }
  std::unreachable();
}

Result<> Steward::serve(const Copy& copy, const Ownership& record) {
  if (!host_.entry(copy.name)) {
    TRY(board_.confirm(record));  // The view may lag, and this copy be an old one.
    if (copy.custody->state != Custody::State::held) {
      TRY(storage::write_custody(folder_of(copy.name), {record.epoch}));
      note(copy.name, Custody{record.epoch});
    }
    TRY(open(copy.name));
  }
  // This copy was not given up, so a move that is on record has failed.
  if (record.is_moving() || record.node != node_)
    TRY(board_.replace(owned_by(record, volume_, node_, record.epoch)));
  return {};
}

// The save comes first. A crash between the two then leaves a copy that claims again.
Result<> Steward::claim(const Copy& copy, const Ownership& record) {
  const Custody custody{std::max(copy.custody->epoch, record.last_epoch + 1)};
  if (!host_.entry(copy.name)) TRY(storage::write_custody(folder_of(copy.name), custody));
  note(copy.name, custody);
  Ownership claimed = owned_by(record, volume_, node_, custody.epoch);
  claimed.name = copy.name;
  claimed.first_epoch = custody.epoch;
  TRY(board_.replace(claimed));
  return host_.entry(copy.name) ? Result<>() : open(copy.name);
}

// A failure that may pass is tried again, for a tenth of the time. Damage waits for an operator.
Result<> Steward::open(const std::string& name) {
  const host::Clock::time_point start = host::Clock::now();
  Result<> opened = host_.take_on(name);
  if (opened || opened.error().code != ErrorCode::unavailable) return opened;
  host_.let_go(name, opened.error());
  const std::scoped_lock lock(mutex_);
  copies_[lower_case(name)].next_try = start + 10 * (host::Clock::now() - start);
  return opened;
}

Result<> Steward::discard(const Copy& copy) {
  TRY(host_.check_saving());
  TRY(storage::delete_world(host_.settings().data, copy.name));
  forget(copy.name);
  return {};
}

Result<> Steward::set_aside(const std::string& name, std::string_view reason) {
  TRY(host_.check_saving());
  const auto aside = TRY(storage::set_world_aside(host_.settings().data, name));
  spdlog::warn("{}: {}; it is now {}", name, reason, aside.string());
  forget(name);
  return {};
}

Result<> Steward::make_room(const std::string& name) {
  std::error_code absent;
  std::ignore = settle(name);
  const std::string known = find(name).value_or(Copy{name}).name;
  if (host_.entry(name)) return invalid(fmt::format("the world {} exists already", name));
  if (std::filesystem::exists(folder_of(known), absent))
    TRY(set_aside(known, "an older copy was in the way"));
  forget(name);
  return {};
}

Error Steward::why_kept(const Copy& copy, const Ownership& record) const {
  const auto because = [&](std::string_view reason) {
    return Error{ErrorCode::unavailable, fmt::format("the copy of {} on {} is not served, as {}",
                                                     copy.name, node_, reason)};
  };
  if (copy.custody->state == Custody::State::given_up) return because("it was given up");
  if (copy.custody->state != Custody::State::held) return because("its move has not ended");
  if (!record.exists()) return because("the world was deleted");
  return because(fmt::format(
      "it has epoch {}, and the world has epoch {} on {}", copy.custody->epoch, record.epoch,
      record.volume == volume_ ? "this volume" : "the volume of " + record.node));
}

Result<> Steward::check_opening(const Ownership& record) const {
  const std::optional<Copy> copy = find(record.name);
  if (!copy) {
    return fail(ErrorCode::unavailable,
                fmt::format("the world {} is unavailable, as the volume of {} lacks it",
                            record.name, node_));
  }
  const Verdict verdict = verdict_on(TRY(Result<Custody>(copy->custody)), record);
  if (verdict != Verdict::serve && verdict != Verdict::hand_over)
    return std::unexpected(why_kept(*copy, record));
  return {};
}

Result<Ownership> Steward::owned(const std::string& name) const {
  Ownership record = TRY(find_world(*board_.view(), name));
  if (record.volume != volume_)
    return fail(ErrorCode::busy, fmt::format("the world {} has just moved; try again", name));
  if (host_.entry(name)) return record;
  TRY(check_opening(record));
  return std::unexpected(host::absence({name}));
}

Result<> Steward::create(const std::string& name) {
  TRY(check_name(name, "a world's name"));
  const Reservation reserved = TRY(reserve(name));
  const Ownership record = record_of(*board_.view(), name);
  if (record.exists()) return invalid(fmt::format("the world {} exists already", record.name));
  TRY(board_.confirm(record));
  TRY(make_room(name));
  TRY(storage::create_world(host_.settings().data, name, host_.content()));
  const Copy copy{name, Custody{}};
  Result<> claimed = claim(copy, record);
  if (claimed || claimed.error().code != ErrorCode::busy) return claimed;
  TRY(discard(copy));
  return invalid(fmt::format("the world {} exists already", name));
}

Result<> Steward::load(const std::string& name) {
  TRY(check_name(name, "a world's name"));
  TRY(scan());
  const Reservation reserved = TRY(reserve(name));
  const std::optional<Copy> copy = find(name);
  const Ownership record = record_of(*board_.view(), name);
  if (copy && !record.exists()) {
    const Custody::State state = TRY(Result<Custody>(copy->custody)).state;
    // Unless an operator has written off the owner, one may be about to tell an empty etcd.
    const bool is_written_off = record.last_epoch > 0;
    if (state == Custody::State::arriving || (state == Custody::State::given_up && !is_written_off))
      return std::unexpected(why_kept(*copy, record));
    return claim(*copy, record);
  }
  if (!host_.entry(name)) TRY(settle(name));
  TRY(owned(name));
  return host_.take_on(copy->name);
}

Result<> Steward::unload(const std::string& name) {
  const Reservation reserved = TRY(reserve(name));
  TRY(owned(name));
  return host_.unload(name);
}

// etcd comes first. A crash between the two then leaves a copy that is not served.
Result<> Steward::remove(const std::string& name) {
  const Reservation reserved = TRY(reserve(name));
  const Ownership record = TRY(owned(name));
  TRY(board_.replace(deleted(record)));
  TRY(host_.remove(name));
  forget(name);
  return {};
}

}  // namespace busbar::cluster
