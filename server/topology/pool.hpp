#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace busbar::topology {

// Objects named by small indices that are used again. It grows a page at a time, so objects never
// move and no edit pays for copying them all.
template <typename T>
class Pool {
 public:
  // The index of an object in its default state.
  uint32_t acquire() {
    if (!free_.empty()) {
      const uint32_t index = free_.back();
      free_.pop_back();
      return index;
    }
    if (end_ % page_size == 0) pages_.push_back(std::make_unique<Page>());
    return end_++;
  }

  void release(uint32_t index) {
    std::destroy_at(&(*this)[index]);
    std::construct_at(&(*this)[index]);
    free_.push_back(index);
  }

  T& operator[](uint32_t index) { return (*pages_[index / page_size])[index % page_size]; }
  const T& operator[](uint32_t index) const {
    return (*pages_[index / page_size])[index % page_size];
  }

  [[nodiscard]] size_t size() const { return end_ - free_.size(); }

 private:
  static constexpr uint32_t page_size = 1024;
  using Page = std::array<T, page_size>;

  std::vector<std::unique_ptr<Page>> pages_;
  std::vector<uint32_t> free_;
  uint32_t end_ = 0;
};

}  // namespace busbar::topology
