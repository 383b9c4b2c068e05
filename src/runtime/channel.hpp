#pragma once

#include <cstddef>
#include <span>
#include <utility>

namespace warpbook::runtime {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] bool valid() const { return number_ >= 0; }

 private:
  int number_;
};

/// Both are false if the other side has gone, or a timeout of the socket has passed. A descriptor travels with
/// the first byte.
bool send_all(int socket, std::span<const std::byte> bytes, int descriptor = -1);
bool receive_all(int socket, std::span<std::byte> bytes, Descriptor* descriptor = nullptr);

template <class T>
std::span<const std::byte> bytes_of(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

template <class T>
std::span<std::byte> writable_bytes_of(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

}  // namespace warpbook::runtime
