// A test program prints "ok", and nothing else, if all that it expects is so.
#pragma once

#include <cstdio>
#include <cstdlib>

#define EXPECT(condition) ((condition) ? void() : void(std::printf("line %d: %s\n", __LINE__, #condition)))

/// Zeros that the host and the device can both reach.
template <class T>
class Managed {
 public:
  explicit Managed(int count = 1) {
    cudaMallocManaged(&items_, count * sizeof(T));
    cudaMemset(items_, 0, count * sizeof(T));
  }
  Managed(const Managed&) = delete;
  ~Managed() { cudaFree(items_); }

  operator T*() const { return items_; }
  /// Waits for the device first.
  T& at(int index) const {
    cudaDeviceSynchronize();
    return items_[index];
  }

 private:
  T* items_ = nullptr;
};
