#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warpbook::ptx {

enum class Type : std::uint8_t {
  none,
  pred,
  b8,
  b16,
  b32,
  b64,
  u8,
  u16,
  u32,
  u64,
  s8,
  s16,
  s32,
  s64,
  f16,
  f16x2,
  bf16,
  bf16x2,
  tf32,
  f32,
  f64,
};

enum class Space : std::uint8_t { generic, global, shared, local, constant, param };

/// Both take a modifier without its dot.
std::optional<Type> type_named(std::string_view name);
std::optional<Space> space_named(std::string_view name);

/// Bytes in memory; 0 for `none` and `pred`.
unsigned size_of(Type type);

constexpr bool is_signed(Type type) { return type >= Type::s8 && type <= Type::s64; }
constexpr bool is_integer(Type type) { return type >= Type::b8 && type <= Type::s64; }
constexpr bool is_half(Type type) { return type >= Type::f16 && type <= Type::bf16x2; }
constexpr bool is_packed(Type type) { return type == Type::f16x2 || type == Type::bf16x2; }

constexpr std::uint64_t align_up(std::uint64_t value, std::uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

}  // namespace warpbook::ptx
