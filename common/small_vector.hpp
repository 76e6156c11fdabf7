#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <utility>

namespace busbar {

// A vector that keeps its first `inline_count` items in itself. It adds 8 bytes to those, where
// Boost's adds 24, with which a brick or a node of the topology would not fit one cache line.
template <typename T, uint32_t inline_count>
class SmallVector {
 public:
  using value_type = T;
  using iterator = T*;
  using const_iterator = const T*;

  SmallVector() noexcept {}  // NOLINT(modernize-use-equals-default): the union forbids that.
  SmallVector(std::initializer_list<T> items) : SmallVector() {
    assign(items.begin(), items.end());
  }
  SmallVector(const SmallVector& other) : SmallVector() { assign(other.begin(), other.end()); }
  SmallVector(SmallVector&& other) noexcept { take(other); }
  ~SmallVector() { release(); }

  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) assign(other.begin(), other.end());
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this == &other) return *this;
    release();
    take(other);
    return *this;
  }

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* data() { return is_inline() ? items_ : heap_; }
  [[nodiscard]] const T* data() const { return is_inline() ? items_ : heap_; }
  [[nodiscard]] T* begin() { return data(); }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] T* end() { return data() + size_; }
  [[nodiscard]] const T* end() const { return data() + size_; }
  [[nodiscard]] T& back() { return (*this)[size_ - 1]; }
  [[nodiscard]] const T& back() const { return (*this)[size_ - 1]; }

  T& operator[](size_t index) {
    assert(index < size_);
    return data()[index];
  }
  const T& operator[](size_t index) const {
    assert(index < size_);
    return data()[index];
  }

  void reserve(size_t count) {
    if (count > capacity_) move_to_capacity(std::max<size_t>(count, size_t{2} * capacity_));
  }
  // It moves the items back inside, if they fit.
  void shrink_to_fit() {
    if (!is_inline() && size_ <= inline_count) move_to_capacity(inline_count);
  }

  template <typename... Arguments>
  T& emplace_back(Arguments&&... arguments) {
    T item(std::forward<Arguments>(arguments)...);  // They may refer to an item that is to move.
    reserve(size_t{size_} + 1);
    return *std::construct_at(data() + size_++, std::move(item));
  }
  void push_back(T item) { emplace_back(std::move(item)); }
  void pop_back() { std::destroy_at(data() + --size_); }

  T* insert(const T* place, T item) {
    const ptrdiff_t index = place - data();
    push_back(std::move(item));
    std::rotate(begin() + index, end() - 1, end());
    return begin() + index;
  }

  void erase(T* first, T* last) {
    if (first != last) truncate(std::move(last, end(), first) - begin());
  }
  void erase(T* item) { erase(item, item + 1); }
  void clear() { truncate(0); }

  void resize(size_t count) {
    truncate(std::min(count, size()));
    reserve(count);
    while (size_ < count) emplace_back();
  }

  void assign(auto first, auto last) {
    clear();
    reserve(std::distance(first, last));
    for (; first != last; ++first) push_back(*first);
  }

  friend bool operator==(const SmallVector& a, const SmallVector& b) {
    return std::ranges::equal(a, b);
  }

 private:
  [[nodiscard]] bool is_inline() const { return capacity_ == inline_count; }

  void truncate(size_t count) {
    std::destroy(begin() + count, end());
    size_ = static_cast<uint32_t>(count);
  }

  void release() {
    clear();
    if (!is_inline()) std::allocator<T>().deallocate(heap_, capacity_);
  }

  // It has no items and no memory of its own yet.
  void take(SmallVector& other) {
    size_ = other.size_;
    capacity_ = other.capacity_;
    if (is_inline()) {
      std::uninitialized_move_n(other.items_, size_, items_);
      other.clear();
    } else {
      heap_ = other.heap_;
      other.size_ = 0;
      other.capacity_ = inline_count;
    }
  }

  [[gnu::noinline]] void move_to_capacity(size_t capacity) {
    T* const from = data();
    T* const to = capacity > inline_count ? std::allocator<T>().allocate(capacity) : items_;
    std::uninitialized_move_n(from, size_, to);
    std::destroy_n(from, size_);
    if (!is_inline()) std::allocator<T>().deallocate(from, capacity_);
    capacity_ = static_cast<uint32_t>(capacity);
    if (!is_inline()) heap_ = to;
  }

  uint32_t size_ = 0;
  uint32_t capacity_ = inline_count;
  union {
    T* heap_;
    T items_[inline_count];
  };
};

}  // namespace busbar
