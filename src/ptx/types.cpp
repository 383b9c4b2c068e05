#include "ptx/types.hpp"

#include <array>

namespace warpbook::ptx {
namespace {

struct TypeInfo {
  std::string_view name;
  unsigned size;
};

// In the order of the enumeration.
constexpr auto kTypes = std::to_array<TypeInfo>({
    {"", 0},    {"pred", 0},  {"b8", 1},   {"b16", 2},    {"b32", 4},  {"b64", 8}, {"u8", 1},
    {"u16", 2}, {"u32", 4},   {"u64", 8},  {"s8", 1},     {"s16", 2},  {"s32", 4}, {"s64", 8},
    {"f16", 2}, {"f16x2", 4}, {"bf16", 2}, {"bf16x2", 4}, {"tf32", 4}, {"f32", 4}, {"f64", 8},
});

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  for (std::size_t i = 1; i < kTypes.size(); ++i) {
    if (kTypes[i].name == name) return static_cast<Type>(i);
  }
  return std::nullopt;
}

std::optional<Space> space_named(std::string_view name) {
  name = name.substr(0, name.find("::"));
  if (name == "global") return Space::global;
  if (name == "shared") return Space::shared;
  if (name == "local") return Space::local;
  if (name == "const") return Space::constant;
  if (name == "param") return Space::param;
  return std::nullopt;
}

unsigned size_of(Type type) { return kTypes[static_cast<std::size_t>(type)].size; }

}  // namespace warpbook::ptx
