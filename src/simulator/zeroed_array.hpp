#pragma once

#include <cstdlib>
#include <memory>
#include <new>

namespace warpbook::simulator {

/// An array that starts as zeros and, unlike a vector, costs memory only for the pages that are touched.
template <class T>
class ZeroedArray {
 public:
  ZeroedArray() = default;
  explicit ZeroedArray(std::size_t count) : items_(static_cast<T*>(std::calloc(count + 1, sizeof(T)))) {
    if (!items_) throw std::bad_alloc();
  }

  [[nodiscard]] T* data() const { return items_.get(); }
  T& operator[](std::size_t index) const { return items_.get()[index]; }

 private:
  struct Free {
    void operator()(T* items) const { std::free(items); }
  };
  std::unique_ptr<T, Free> items_;
};

}  // namespace warpbook::simulator
