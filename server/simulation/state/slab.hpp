#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace busbar {

// An array whose indices are handles. A free slot holds a default value until it is used again.
template <typename T>
class Slab {
 public:
  uint32_t allocate() {
    if (free_.empty()) {
      items_.emplace_back();
      return static_cast<uint32_t>(items_.size() - 1);
    }
    const uint32_t index = free_.back();
    free_.pop_back();
    return index;
  }

  void release(uint32_t index) {
    items_[index] = T{};
    free_.push_back(index);
  }

  T& operator[](uint32_t index) { return items_[index]; }
  const T& operator[](uint32_t index) const { return items_[index]; }

  // With the free slots. It lasts until the next `allocate`.
  [[nodiscard]] std::span<const T> items() const { return items_; }
  [[nodiscard]] uint32_t slots() const { return static_cast<uint32_t>(items_.size()); }
  [[nodiscard]] size_t used() const { return items_.size() - free_.size(); }

 private:
  std::vector<T> items_;
  std::vector<uint32_t> free_;
};

}  // namespace busbar
