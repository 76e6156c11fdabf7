#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace busbar::client {

// Values at some of a section's 4,096 indices. Most sections are nearly empty, and a process may
// mirror a million of them, so this is a sorted vector. Few are in the cache, so a table of pages
// keeps each search short.
template <typename T>
class SparseArray {
 public:
  struct Entry {
    uint16_t index = 0;
    T value;

    friend bool operator==(const Entry&, const Entry&) = default;
  };

  [[nodiscard]] const T* find(uint32_t index) const {
    const size_t place = place_of(index);
    return is_at(place, index) ? &entries_[place].value : nullptr;
  }

  // The value at `index`, which is added if there is none.
  T& operator[](uint32_t index) {
    const size_t place = place_of(index);
    if (!is_at(place, index)) {
      entries_.insert(entries_.begin() + place, Entry{static_cast<uint16_t>(index), T{}});
      count_in_page(index, 1);
    }
    return entries_[place].value;
  }

  void erase(uint32_t index) {
    const size_t place = place_of(index);
    if (!is_at(place, index)) return;
    entries_.erase(entries_.begin() + place);
    count_in_page(index, -1);
  }

  void shrink_to_fit() { entries_.shrink_to_fit(); }

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }

  friend bool operator==(const SparseArray&, const SparseArray&) = default;

 private:
  static constexpr uint32_t page_size = 128;
  static constexpr uint16_t page_count = 4096 / page_size;

  [[nodiscard]] size_t place_of(uint32_t index) const {
    const uint32_t page = index / page_size;
    const auto first = entries_.begin() + (page > 0 ? page_ends_[page - 1] : 0);
    return std::ranges::lower_bound(first, entries_.begin() + page_ends_[page], index, {},
                                    &Entry::index) -
           entries_.begin();
  }

  [[nodiscard]] bool is_at(size_t place, uint32_t index) const {
    return place < entries_.size() && entries_[place].index == index;
  }

  void count_in_page(uint32_t index, int16_t change) {
    const auto first = static_cast<uint16_t>(index / page_size);
    for (uint16_t page = 0; page < page_count; ++page)
      page_ends_[page] += page >= first ? change : 0;
  }

  std::vector<Entry> entries_;
  std::array<uint16_t, page_count> page_ends_{};
};

}  // namespace busbar::client
