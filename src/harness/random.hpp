#pragma once

#include <cstdint>
#include <string_view>

namespace warpbook::harness {

/// Inputs for a case. The standard distributions differ between libraries, and a seed must replay anywhere.
class Random {
 public:
  /// Each name gives a stream of its own.
  explicit Random(std::uint64_t seed, std::string_view name = {}) : state_(seed) {
    for (const char c : name) state_ = next() + static_cast<unsigned char>(c);
  }

  /// SplitMix64.
  std::uint64_t next() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15ULL;
    mixed = (mixed ^ mixed >> 30U) * 0xbf58476d1ce4e5b9ULL;
    mixed = (mixed ^ mixed >> 27U) * 0x94d049bb133111ebULL;
    return mixed ^ mixed >> 31U;
  }

  /// Either sign, and a magnitude in [0.5, 1) with all 24 bits in use: no term of a sum is small enough to hide.
  float fraction() {
    const std::uint64_t bits = next();
    const float magnitude = 0.5F + static_cast<float>(bits >> 41U) * 0x1p-24F;
    return (bits & 1U) != 0 ? -magnitude : magnitude;
  }

  /// One of -4 to 4, but not 0: long sums of their products are exact in any order.
  float small_integer() {
    const std::uint64_t bits = next();
    const auto magnitude = static_cast<float>(1 + (bits >> 62U));
    return (bits & 1U) != 0 ? -magnitude : magnitude;
  }

 private:
  std::uint64_t state_;
};

}  // namespace warpbook::harness
