// Comparison and selection.
#include "simulator/instructions/families.hpp"
#include "simulator/instructions/floating.hpp"

namespace warpbook::simulator {
namespace {

/// Every comparison is one of these, perhaps with its operands swapped or its result negated.
enum class Test : u8 { equal, less, less_or_equal, less_or_greater, unordered };

struct Comparison {
  Test test;
  bool swapped;
  bool negated;
};

Comparison read_comparison(Emitter& e, bool floating) {
  if (const auto order = e.choice({"lt", "le", "gt", "ge", "lo", "ls", "hi", "hs"})) {
    return {*order % 2 == 0 ? Test::less : Test::less_or_equal, *order % 4 >= 2, false};
  }
  // "Less or unordered" is "not greater or equal".
  if (const auto order = e.choice({"geu", "gtu", "leu", "ltu"})) {
    return {*order % 2 == 0 ? Test::less : Test::less_or_equal, *order >= 2, true};
  }
  if (e.flag("eq")) return {Test::equal, false, false};
  if (e.flag("ne")) return {floating ? Test::less_or_greater : Test::equal, false, !floating};
  if (e.flag("neu")) return {Test::equal, false, true};
  if (e.flag("equ")) return {Test::less_or_greater, false, true};
  return {Test::unordered, false, e.required_choice({"nan", "num"}) == 1};
}

template <class T>
Slot compare(Emitter& e, Comparison comparison, Slot a, Slot b) {
  if (comparison.swapped) std::swap(a, b);
  if (comparison.test == Test::equal) {
    return comparison.negated ? e.apply([](T x, T y) { return x != y; }, a, b)
                              : e.apply([](T x, T y) { return x == y; }, a, b);
  }
  std::optional<Slot> holds;
  if (comparison.test == Test::less) holds = e.apply([](T x, T y) { return x < y; }, a, b);
  if (comparison.test == Test::less_or_equal) holds = e.apply([](T x, T y) { return x <= y; }, a, b);
  if constexpr (std::is_floating_point_v<T>) {
    if (comparison.test == Test::less_or_greater) holds = e.apply([](T x, T y) { return x < y || x > y; }, a, b);
    if (comparison.test == Test::unordered) holds = e.apply([](T x, T y) { return std::isunordered(x, y); }, a, b);
  }
  if (!holds) e.unsupported();
  return comparison.negated ? e.negate_predicate(*holds) : *holds;
}

/// Compares sources 0 and 1; for a pair of halves, their low or high parts.
Slot compare_sources(Emitter& e, Type type, unsigned part) {
  const Comparison comparison = read_comparison(e, !ptx::is_integer(type));
  const auto source = [&](std::size_t index) {
    const Slot value = e.source(index, type);
    if (ptx::is_half(type)) return emit_widen_half(e, value, part, read_half_form(e, type));
    return e.flag("ftz") && type == Type::f32 ? emit_flush(e, value) : value;
  };
  return e.for_type<u16, s16, u32, s32, u64, s64, float, double>(ptx::is_half(type) ? Type::f64 : type, [&]<class T>() {
    return compare<T>(e, comparison, source(0), source(1));
  });
}

Slot combine_with_third(Emitter& e, Slot holds) {
  const auto logic = e.choice({"and", "or", "xor"});
  return logic ? e.combine_predicates(static_cast<Emitter::Logic>(*logic), holds, e.source(2, Type::pred)) : holds;
}

Slot select(Emitter& e, Slot a, Slot b, Slot condition) {
  return e.for_width(a.width, [&]<class T>() {
    return e.apply(Flow::moves_bits, [](T x, T y, bool first) { return first ? x : y; }, a, b, condition);
  });
}

void lower_setp(Emitter& e) {
  const Slot holds = compare_sources(e, e.type(), 0);
  const Slot first = combine_with_third(e, holds);
  if (e.result_count() == 1) return e.assign(first);
  const Slot second =
      combine_with_third(e, ptx::is_packed(e.type()) ? compare_sources(e, e.type(), 1) : e.negate_predicate(holds));
  e.assign(first);
  e.assign(second, 1);
}

void lower_set(Emitter& e) {
  const bool packed = ptx::is_packed(e.type(1));
  u64 truth = packed ? 0xffff : 0xffffffff;
  if (e.type() == Type::f32) truth = to_stored(1.0F);
  if (ptx::is_half(e.type())) truth = round_to_half(1, read_half_form(e, e.type()));
  const auto part = [&](unsigned which) {
    return select(e, e.constant(truth), e.constant(0), combine_with_third(e, compare_sources(e, e.type(1), which)));
  };
  const Slot low = part(0);
  e.assign(packed ? emit_pack_halves(e, low, part(1)) : low);
}

Slot is_not_negative(Emitter& e) {
  const Slot value = e.source(2, e.type(1));
  if (e.type(1) != Type::f32) return e.apply([](s32 x) { return x >= 0; }, value);
  return e.apply([](float x) { return x >= 0; }, e.flag("ftz") ? emit_flush(e, value) : value);
}

}  // namespace

bool lower_comparison(Emitter& e) {
  if (e.is("setp")) {
    lower_setp(e);
  } else if (e.is("set")) {
    lower_set(e);
  } else if (e.is("selp") || e.is("slct")) {
    e.assign(select(e, e.source(0), e.source(1), e.is("selp") ? e.source(2, Type::pred) : is_not_negative(e)));
  } else {
    return false;
  }
  return true;
}

}  // namespace warpbook::simulator
