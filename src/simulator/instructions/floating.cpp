#include "simulator/instructions/floating.hpp"

#include <cfenv>

namespace warpbook::simulator {
namespace {

struct Format {
  int fraction_bits;
  int bias;
  u32 infinity;
};

constexpr Format format_of(HalfForm form) { return form.bfloat ? Format{7, 127, 0x7f80} : Format{10, 15, 0x7c00}; }

constexpr u32 kSign = 0x8000;
constexpr u16 kNan = 0x7fff;

void set_rounding_mode(const Context& /*context*/, const Op& op, LaneMask /*lanes*/) {
  constexpr std::array kModes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(kModes[op.variant]);
}

/// The bits of a magnitude that is finite and not zero.
u32 round_magnitude(double magnitude, bool negative, HalfForm form) {
  const Format format = format_of(form);
  const int lowest_exponent = 1 - format.bias;
  // Where denormals are flushed, the hardware first rounds as if the exponent had no limit.
  const int exponent = std::max(std::ilogb(magnitude), form.flush ? lowest_exponent - 1 : lowest_exponent);
  const double steps = std::scalbn(magnitude, format.fraction_bits - exponent);
  const bool away = form.rounding == (negative ? Rounding::down : Rounding::up);
  const double rounded = form.rounding == Rounding::nearest ? std::nearbyint(steps)
                         : away                             ? std::ceil(steps)
                                                            : std::floor(steps);
  const s64 one = s64{1} << format.fraction_bits;
  const s64 bits = (exponent - lowest_exponent) * one + static_cast<s64>(rounded);
  if (form.flush && bits < one) return 0;
  if (bits < format.infinity) return static_cast<u32>(bits);
  return form.rounding == Rounding::nearest || away ? format.infinity : format.infinity - 1;
}

}  // namespace

std::optional<Rounding> read_rounding(Emitter& e) {
  const auto mode = e.choice({"rn", "rz", "rm", "rp"});
  return mode ? std::optional(static_cast<Rounding>(*mode)) : std::nullopt;
}

void emit_rounding_mode(Emitter& e, Rounding rounding) {
  e.emit({.handler = set_rounding_mode, .variant = static_cast<u32>(rounding)});
}

Slot emit_flush(Emitter& e, Slot single) {
  return e.apply([](float a) { return flushed(a); }, single);
}

HalfForm read_half_form(Emitter& e, Type type) {
  const int clamps = (e.flag("sat") ? HalfForm::kToUnit : 0) | (e.flag("relu") ? HalfForm::kToPositive : 0) |
                     (e.flag("satfinite") ? HalfForm::kToFinite : 0);
  return {.bfloat = type == Type::bf16 || type == Type::bf16x2,
          .rounding = read_rounding(e).value_or(Rounding::nearest),
          .flush = e.flag("ftz"),
          .clamps = static_cast<u8>(clamps)};
}

double widen_half(u16 bits, HalfForm form) {
  const Format format = format_of(form);
  const u32 magnitude = bits & ~kSign;
  const u32 one = 1U << format.fraction_bits;
  const int exponent = static_cast<int>(magnitude / one);
  double value = 0;
  if (magnitude >= format.infinity) {
    value = magnitude == format.infinity ? std::numeric_limits<double>::infinity() : std::nan("");
  } else if (exponent > 0 || !form.flush) {
    const u32 steps = magnitude % one + (exponent > 0 ? one : 0);
    value = std::scalbn(steps, std::max(exponent, 1) - format.bias - format.fraction_bits);
  }
  return (bits & kSign) != 0 ? -value : value;
}

u16 round_to_half(double value, HalfForm form) {
  if ((form.clamps & HalfForm::kToUnit) != 0) value = saturated(value);
  if (std::isnan(value)) return kNan;
  if ((form.clamps & HalfForm::kToPositive) != 0 && value <= 0) return 0;
  const bool negative = std::signbit(value);
  const u32 infinity = format_of(form).infinity;
  u32 magnitude = value == 0 ? 0 : std::isinf(value) ? infinity : round_magnitude(std::abs(value), negative, form);
  if ((form.clamps & HalfForm::kToFinite) != 0) magnitude = std::min(magnitude, infinity - 1);
  return static_cast<u16>(magnitude | (negative ? kSign : 0));
}

Slot emit_widen_half(Emitter& e, Slot bits, unsigned part, HalfForm form) {
  const auto widen = [](u32 pair, u32 shift, u32 how) {
    return widen_half(static_cast<u16>(pair >> shift), std::bit_cast<HalfForm>(how));
  };
  return e.apply(widen, bits, e.constant(u64{16} * part), e.constant(std::bit_cast<u32>(form)));
}

Slot emit_round_to_half(Emitter& e, Slot value, HalfForm form) {
  return e.apply([](double a, u32 how) { return round_to_half(a, std::bit_cast<HalfForm>(how)); }, value,
                 e.constant(std::bit_cast<u32>(form)));
}

Slot emit_pack_halves(Emitter& e, Slot low, Slot high) {
  return e.apply(Flow::moves_bits, [](u16 a, u32 b) { return a | b << 16U; }, low, high);
}

}  // namespace warpbook::simulator
