#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace busbar::topology {

// An array that grows a page at a time, so that objects never move and no edit pays for copying
// them all.
template <typename T>
class PagedArray {
 public:
  // Indices must come without gaps.
  void make_room_for(uint32_t index) {
    if (index / page_size == pages_.size()) pages_.push_back(std::make_unique<Page>());
  }

  T& operator[](uint32_t index) { return (*pages_[index / page_size])[index % page_size]; }
  const T& operator[](uint32_t index) const {
    return (*pages_[index / page_size])[index % page_size];
  }

 private:
  static constexpr uint32_t page_size = 256;  // A small world has a page of each kind.
  using Page = std::array<T, page_size>;

  std::vector<std::unique_ptr<Page>> pages_;
};

// Objects named by small indices that are used again.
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
    objects_.make_room_for(end_);
    return end_++;
  }

  void release(uint32_t index) {
    std::destroy_at(&objects_[index]);
    std::construct_at(&objects_[index]);
    free_.push_back(index);
  }

  T& operator[](uint32_t index) { return objects_[index]; }
  const T& operator[](uint32_t index) const { return objects_[index]; }

  [[nodiscard]] size_t size() const { return end_ - free_.size(); }

 private:
  PagedArray<T> objects_;
  std::vector<uint32_t> free_;
  uint32_t end_ = 0;
};

}  // namespace busbar::topology
