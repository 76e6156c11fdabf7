#include "server/simulation/state/uniform_members.hpp"

#include <algorithm>
#include <cassert>

namespace busbar {
namespace {

constexpr size_t max_page_members = 512;

auto find_member(auto& members, Position position) {
  return std::ranges::lower_bound(members, position, {}, &UniformMembers::Member::position);
}

}  // namespace

size_t UniformMembers::page_of(Position position) const {
  const auto* after = std::ranges::upper_bound(pages_, position, {}, &Page::first);
  return after == pages_.begin() ? 0 : after - pages_.begin() - 1;
}

void UniformMembers::count_pages() const {
  if (std::exchange(counted_, true)) return;
  for (uint32_t before = 0; const Page& page : pages_)
    page.members_before = std::exchange(before, before + page.members.size());
}

auto UniformMembers::values_of(const Page& page) -> Range {
  if (page.values.empty()) {
    const auto [lowest, highest] =
        std::ranges::minmax(std::views::transform(page.members, &Member::value));
    page.values = {lowest, highest};
  }
  return page.values;
}

Level UniformMembers::progress(Position position) const {
  const Page& page = pages_[page_of(position)];
  const Member& member = *find_member(page.members, position);
  assert(member.position == position);
  return {common_ + page.offset + member.value,
          rate_.each + (position < rate_.boundary ? rate_.odd : 0), since_};
}

Position UniformMembers::position_at(size_t index) const {
  count_pages();
  const Page& page = std::ranges::upper_bound(pages_, index, {}, &Page::members_before)[-1];
  return page.members[index - page.members_before].position;
}

size_t UniformMembers::count_before(Position position) const {
  count_pages();
  const Page& page = pages_[page_of(position)];
  return page.members_before + (find_member(page.members, position) - page.members.begin());
}

std::optional<MachineId> UniformMembers::first_from(Position first) const {
  for (size_t index = page_of(first); index < pages_.size(); ++index) {
    const auto member = find_member(pages_[index].members, first);
    if (member != pages_[index].members.end()) return member->machine;
  }
  return std::nullopt;
}

Level UniformMembers::total() const {
  const size_t odd = rate_.odd != 0 && size_ > 0 ? count_before(rate_.boundary) : 0;
  return {common_ * size_ + distances_, Wide{rate_.each} * size_ + Wide{rate_.odd} * odd, since_};
}

void UniformMembers::settle(Tick now) {
  const Amount odd = odd_since(now);
  common_ += Wide{rate_.each} * (now - std::exchange(since_, now));
  if (odd == 0 || pages_.empty()) return;
  const size_t last = page_of(rate_.boundary);
  for (Page& page : std::span(pages_).first(last)) {
    page.offset += odd;
    distances_ += Wide{odd} * page.members.size();
  }
  Page& page = pages_[last];
  for (Member& member :
       std::ranges::subrange(page.members.begin(), find_member(page.members, rate_.boundary))) {
    member.value += odd;
    distances_ += odd;
  }
  page.values = {};
}

void UniformMembers::set_rate(Tick now, const Rate& rate) {
  settle(now);
  rate_ = rate;
}

Wide UniformMembers::insert(Tick now, Position position, MachineId machine,
                            std::optional<Amount> level) {
  settle(now);
  // While storages come and go, the common level can wander so far that no value could bridge it.
  if (constexpr Wide far = Wide{1} << 61; level && (common_ > far || common_ < -far)) {
    for (Page& page : pages_) {
      for (Member& member : page.members)
        member.value = static_cast<Amount>(common_ + page.offset + member.value);
      page = {std::move(page.members), 0, page.first};
    }
    distances_ += std::exchange(common_, 0) * size_;
  }
  if (pages_.empty()) pages_.push_back({.first = position});
  const size_t index = page_of(position);
  Page& page = pages_[index];
  const Wide base = common_ + page.offset;
  const Amount value = level ? static_cast<Amount>(*level - base) : 0;
  page.members.insert(find_member(page.members, position), {position, machine, value});
  page.first = std::min(page.first, position);
  if (!page.values.empty()) page.values.add({value, value}, 0);
  distances_ += Wide{page.offset} + value;
  ++size_;
  counted_ = false;

  if (page.members.size() == max_page_members) {
    const auto half = page.members.begin() + max_page_members / 2;
    Page upper{{half, page.members.end()}, page.offset, half->position};
    page = {{page.members.begin(), half}, page.offset, page.first};
    pages_.insert(pages_.begin() + index + 1, std::move(upper));
  }
  return base + value;
}

void UniformMembers::erase(Position position) {
  auto* page = pages_.begin() + page_of(position);
  const auto member = find_member(page->members, position);
  assert(member->position == position);
  distances_ -= Wide{page->offset} + member->value;
  page->members.erase(member);
  page->values = {};
  if (page->members.empty()) pages_.erase(page);
  --size_;
  counted_ = false;
}

auto UniformMembers::levels(Tick now) const -> std::array<Range, 2> {
  Range before;
  Range after;
  const size_t split = rate_.odd != 0 ? page_of(rate_.boundary) : 0;
  for (size_t index = 0; index < pages_.size(); ++index) {
    const Page& page = pages_[index];
    if (rate_.odd == 0 || index != split) {
      (index < split ? before : after).add(values_of(page), page.offset);
      continue;
    }
    for (const Member& member : page.members)
      (member.position < rate_.boundary ? before : after)
          .add({member.value, member.value}, page.offset);
  }
  const auto common = static_cast<Amount>(common_ + Wide{rate_.each} * (now - since_));
  std::array<Range, 2> ranges;
  ranges[0].add(before, common + odd_since(now));
  ranges[1].add(after, common);
  return ranges;
}

auto UniformMembers::outside(Tick now, Range range) const -> std::vector<Member> {
  const auto common = static_cast<Amount>(common_ + Wide{rate_.each} * (now - since_));
  const Amount odd = odd_since(now);
  std::vector<Member> found;
  for (size_t index = 0; index < pages_.size(); ++index) {
    const Page& page = pages_[index];
    const bool all_before = index + 1 < pages_.size() && pages_[index + 1].first <= rate_.boundary;
    Range levels;
    if (page.first < rate_.boundary) levels.add(values_of(page), common + page.offset + odd);
    if (!all_before) levels.add(values_of(page), common + page.offset);
    if (range.lowest <= levels.lowest && levels.highest <= range.highest) continue;
    for (const auto& [position, machine, value] : page.members) {
      const Amount level = common + page.offset + value + (position < rate_.boundary ? odd : 0);
      if (level < range.lowest || level > range.highest)
        found.push_back({position, machine, level});
    }
  }
  return found;
}

}  // namespace busbar
