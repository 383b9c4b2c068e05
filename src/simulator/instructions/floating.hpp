// What the floating-point families share: rounding, flushing, and the formats that C++ lacks.
#pragma once

#include <cmath>
#include <limits>

#include "simulator/emitter.hpp"

namespace warpbook::simulator {

enum class Rounding : u8 { nearest, zero, down, up };

std::optional<Rounding> read_rounding(Emitter& e);
void emit_rounding_mode(Emitter& e, Rounding rounding);

/// Emits the ops of `lower` with the host's rounding mode set.
template <class Lower>
Slot with_rounding(Emitter& e, Rounding rounding, Lower lower) {
  if (rounding == Rounding::nearest) return lower();
  emit_rounding_mode(e, rounding);
  const Slot value = lower();
  emit_rounding_mode(e, Rounding::nearest);
  return value;
}

/// A GPU's single-precision units have one NaN, 0x7fffffff.
template <class T>
T canonical(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return value == value ? value : std::bit_cast<float>(0x7fffffffU);
  } else {
    return value;
  }
}

inline float flushed(float value) {
  return std::abs(value) < std::numeric_limits<float>::min() ? std::copysign(0.0F, value) : value;
}

template <class T>
T saturated(T value) {
  return value > 0 ? std::min(value, T{1}) : T{0};
}

/// A NaN loses to a number, and -0 is less than +0.
template <class T>
T lesser(T a, T b) {
  const T if_equal = from_stored<T>(to_stored(a) | to_stored(b));
  return a == b ? if_equal : (a < b || b != b ? a : b);
}

template <class T>
T greater(T a, T b) {
  return -lesser(-a, -b);
}

Slot emit_flush(Emitter& e, Slot single);

/// How to round to half or bfloat16. It travels to handlers as a constant operand.
struct HalfForm {
  bool bfloat = false;
  Rounding rounding = Rounding::nearest;
  bool flush = false;
  u8 clamps = 0;

  static constexpr u8 kToUnit = 1;
  static constexpr u8 kToPositive = 2;
  static constexpr u8 kToFinite = 4;
};

/// Reads the modifiers that go with a result of this type.
HalfForm read_half_form(Emitter& e, Type type);
double widen_half(u16 bits, HalfForm form);
u16 round_to_half(double value, HalfForm form);

/// Part 0 or 1 of a register as a double, which holds any half exactly; and back.
Slot emit_widen_half(Emitter& e, Slot bits, unsigned part, HalfForm form);
Slot emit_round_to_half(Emitter& e, Slot value, HalfForm form);
Slot emit_pack_halves(Emitter& e, Slot low, Slot high);

}  // namespace warpbook::simulator
