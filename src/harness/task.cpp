#include "harness/task.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

#ifdef __FAST_MATH__
#error "With -ffast-math, NaN would pass every comparison here."
#endif

namespace warpbook::harness {

std::optional<Mismatch> find_mismatch(const Task& task, const Case& before, const Case& after) {
  for (const Buffer& input : before.buffers) {
    if (input.role != Buffer::Role::input) continue;
    const auto changed = std::ranges::mismatch(input.bytes, after.buffer(input.name).bytes).in1;
    if (changed == input.bytes.end()) continue;
    const std::size_t index = static_cast<std::size_t>(changed - input.bytes.begin()) / input.element_size;
    return Mismatch{"input-changed",
                    input.name + "[" + std::to_string(index) + "] was changed, and `" + input.name + "` is an input"};
  }
  return task.verify(before, after);
}

bool matches(float got, double want, double tolerance) {
  return std::isfinite(got) && std::abs(got - want) <= tolerance;
}

double dot_product_tolerance(double magnitude, std::int64_t terms) {
  const double growth = static_cast<double>(terms) * 0x1p-24;
  return magnitude * growth / (1 - growth);
}

Mismatch FloatComparison::describe(float got, double want, const std::string& name) {
  if (std::bit_cast<std::uint32_t>(got) == UINT32_MAX) return {"unwritten", name + " was never written"};
  const std::string wanted = ", and should be " + to_text(static_cast<float>(want));
  if (std::isnan(got)) return {"not-a-number", name + " is NaN" + wanted};
  return {"wrong-output", name + " is " + to_text(got) + wanted};
}

std::optional<Mismatch> FloatComparison::result(std::size_t total) const {
  if (wrong_ == 0) return std::nullopt;
  const std::string share = std::to_string(wrong_) + " of " + std::to_string(total);
  return Mismatch{first_.check, first_.message + (total > 1 ? " (" + share + " are not right)" : "")};
}

std::string to_text(float value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), value).ptr};
}

std::string to_text(const Sizes& sizes) {
  std::string text;
  for (const auto& [name, value] : sizes) {
    if (name != "seed") text += (text.empty() ? "" : ", ") + name + " = " + std::to_string(value);
  }
  return text;
}

}  // namespace warpbook::harness
