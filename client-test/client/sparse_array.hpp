#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace busbar::client {

// Values at some of a section's 4,096 indices. Most sections are nearly empty, and a process may
// mirror a million of them, so this is a sorted vector.
template <typename T>
class SparseArray {
 public:
  struct Entry {
    uint16_t index = 0;
    T value;

    friend bool operator==(const Entry&, const Entry&) = default;
  };

  [[nodiscard]] const T* find(uint32_t index) const {
    const auto entry = std::ranges::lower_bound(entries_, index, {}, &Entry::index);
    return entry != entries_.end() && entry->index == index ? &entry->value : nullptr;
  }

  // The value at `index`, which is added if there is none.
  T& operator[](uint32_t index) {
    const bool is_last = entries_.empty() || entries_.back().index < index;
    auto entry =
        is_last ? entries_.end() : std::ranges::lower_bound(entries_, index, {}, &Entry::index);
    if (is_last || entry->index != index) {
      entry = entries_.insert(entry, Entry{static_cast<uint16_t>(index), T{}});
    }
    return entry->value;
  }

  void erase(uint32_t index) {
    const auto entry = std::ranges::lower_bound(entries_, index, {}, &Entry::index);
    if (entry != entries_.end() && entry->index == index) entries_.erase(entry);
  }

  void shrink_to_fit() { entries_.shrink_to_fit(); }

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }

  friend bool operator==(const SparseArray&, const SparseArray&) = default;

 private:
  std::vector<Entry> entries_;
};

}  // namespace busbar::client
