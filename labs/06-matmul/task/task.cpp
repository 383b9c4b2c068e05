// C (m x n) = A (m x k) B (k x n), for every matmul lab.
#include "harness/task.hpp"

#include <cmath>
#include <stdexcept>

namespace warpbook::harness {
namespace {

/// Each product of two fractions is at least this. Leaving one out must cost more than rounding can hide.
constexpr double kSmallestTerm = 0.25;
/// Products of small integers are at most 16, and floats are exact up to 2^24.
constexpr std::size_t kLongestExactSum = std::size_t{1} << 20;
/// Past this many products, a reference on the CPU would take longer than anyone wants to wait.
constexpr std::size_t kMostReferenceProducts = std::size_t{1} << 28;

struct Shape {
  std::size_t m;
  std::size_t k;
  std::size_t n;

  explicit Shape(const Case& lab_case)
      : m(static_cast<std::size_t>(lab_case.size("m"))),
        k(static_cast<std::size_t>(lab_case.size("k"))),
        n(static_cast<std::size_t>(lab_case.size("n"))) {}

  /// Fractions catch a sum kept in too few bits. Where they would let a lost term pass, integers are exact.
  [[nodiscard]] bool uses_fractions() const {
    const auto terms = static_cast<std::int64_t>(k);
    return m * k * n <= kMostReferenceProducts && k <= kLongestExactSum &&
           kSmallestTerm > 2 * dot_product_tolerance(static_cast<double>(terms), terms);
  }
};

/// Freivalds's test, for integers: a row of C is right if its product with a random vector is that of A (B r).
/// A wrong row slips through with a chance below 2^-39.
std::vector<bool> rows_in_doubt(const Shape& shape, std::span<const float> a, std::span<const float> b,
                                std::span<const float> c) {
  const auto dot = [](std::span<const float> row,
                      const std::vector<std::uint64_t>& vector) -> std::optional<std::uint64_t> {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!matches(row[i], std::trunc(row[i]), 0) || std::abs(row[i]) > 0x1p24F) return std::nullopt;
      sum += static_cast<std::uint64_t>(static_cast<std::int64_t>(row[i])) * vector[i];
    }
    return sum;
  };
  Random random(shape.m);
  std::vector<std::uint64_t> r(shape.n);
  for (std::uint64_t& value : r) value = random.next();
  std::vector<std::uint64_t> br(shape.k);
  for (std::size_t i = 0; i < shape.k; ++i) br[i] = dot(b.subspan(i * shape.n, shape.n), r).value_or(0);
  std::vector<bool> in_doubt(shape.m);
  for (std::size_t row = 0; row < shape.m; ++row) {
    in_doubt[row] = dot(c.subspan(row * shape.n, shape.n), r) != dot(a.subspan(row * shape.k, shape.k), br);
  }
  return in_doubt;
}

class Matmul final : public Task {
 public:
  void prepare(Case& lab_case, Random& random) const override {
    const Shape shape(lab_case);
    if (shape.k > kLongestExactSum || std::max(shape.m, shape.k) * std::max(shape.k, shape.n) > INT32_MAX) {
      throw std::invalid_argument("k may be at most 1,048,576, and a matrix must have fewer than 2^31 elements");
    }
    const bool fractions = shape.uses_fractions();
    for (const auto& [name, count] : {std::pair{"a", shape.m * shape.k}, std::pair{"b", shape.k * shape.n}}) {
      for (float& value : lab_case.add<float>(name, Buffer::Role::input, static_cast<std::int64_t>(count))) {
        value = fractions ? random.fraction() : random.small_integer();
      }
    }
    lab_case.add<float>("c", Buffer::Role::output, static_cast<std::int64_t>(shape.m * shape.n));
  }

  [[nodiscard]] std::optional<Mismatch> verify(const Case& before, const Case& after) const override {
    const Shape shape(before);
    const auto a = before.buffer("a").as<float>();
    const auto b = before.buffer("b").as<float>();
    const auto c = after.buffer("c").as<float>();
    const bool fractions = shape.uses_fractions();
    const std::vector<bool> in_doubt = fractions ? std::vector(shape.m, true) : rows_in_doubt(shape, a, b, c);
    FloatComparison comparison;
    std::size_t compared = 0;
    for (std::size_t row = 0; row < shape.m && compared * shape.k <= kMostReferenceProducts; ++row) {
      if (!in_doubt[row]) continue;
      std::vector<double> sums(shape.n);
      std::vector<double> magnitudes(shape.n);
      for (std::size_t i = 0; i < shape.k; ++i) {
        for (std::size_t col = 0; col < shape.n; ++col) {
          const double term = double{a[row * shape.k + i]} * b[i * shape.n + col];
          sums[col] += term;
          magnitudes[col] += std::abs(term);
        }
      }
      for (std::size_t col = 0; col < shape.n; ++col) {
        const double tolerance = fractions ? dot_product_tolerance(magnitudes[col], before.size("k")) : 0;
        comparison.add(c[row * shape.n + col], sums[col], tolerance, [&] {
          return "c[" + std::to_string(row * shape.n + col) + "] (row " + std::to_string(row) + ", column " +
                 std::to_string(col) + ")";
        });
      }
      compared += shape.n;
    }
    return comparison.result(compared);
  }

  [[nodiscard]] Sizes demo_sizes(bool on_gpu) const override {
    const std::int64_t side = on_gpu ? 4096 : 256;
    return {{"m", side}, {"k", side}, {"n", side}};
  }

  [[nodiscard]] Work work(const Case& lab_case, std::string_view /*step*/) const override {
    const Shape shape(lab_case);
    return {.flops = 2.0 * static_cast<double>(shape.m * shape.k * shape.n)};
  }

  [[nodiscard]] std::string excerpt(const Case& after) const override {
    std::string text = "The first row of C starts";
    const auto c = after.buffer("c").as<float>();
    for (const float value : c.first(std::min<std::size_t>(Shape(after).n, 4))) text += " " + to_text(value);
    return text;
  }
};

}  // namespace
}  // namespace warpbook::harness

const warpbook::harness::Task* warpbook_task() {
  static const warpbook::harness::Matmul task;
  return &task;
}
