// What a lab asks for: how to make its inputs, and how to tell a right answer. The judge loads this as a plug-in,
// so it is never in the process that is judged.
#pragma once

#include <optional>

#include "harness/case.hpp"
#include "harness/random.hpp"

namespace warpbook::harness {

/// `check` picks the hints in lab.toml.
struct Mismatch {
  std::string check;
  std::string message;
};

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;
};

/// The least that one call of a step must do, from which its rate is computed.
struct Work {
  double flops = 0;
  double bytes = 0;
};

class Task {
 public:
  Task() = default;
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  virtual ~Task() = default;

  /// Adds the buffers to a case that has its sizes.
  virtual void prepare(Case& lab_case, Random& random) const = 0;
  [[nodiscard]] virtual std::optional<Mismatch> verify(const Case& before, const Case& after) const = 0;

  /// For a run by hand, and for timing.
  [[nodiscard]] virtual Sizes demo_sizes(bool on_gpu) const = 0;
  [[nodiscard]] virtual Work work(const Case& lab_case, std::string_view step) const = 0;
  /// A line or two of the result, for a person.
  [[nodiscard]] virtual std::string excerpt(const Case& after) const = 0;
  [[nodiscard]] virtual std::optional<Picture> picture(const Case& /*after*/) const { return std::nullopt; }
};

/// Checks that the inputs are intact, then asks the task.
std::optional<Mismatch> find_mismatch(const Task& task, const Case& before, const Case& after);

/// Only a finite value can match, and only by being within the tolerance: so NaN never does.
bool matches(float got, double want, double tolerance);

/// The most that rounding can change a float sum of `terms` products, in any order, with or without FMA.
/// `magnitude` is the sum of their absolute values.
double dot_product_tolerance(double magnitude, std::int64_t terms);

/// Counts the floats that do not match, and remembers the first.
class FloatComparison {
 public:
  /// `name` is called only for the first mismatch, and gives a name such as "c[3]".
  template <class Name>
  void add(float got, double want, double tolerance, Name name) {
    if (matches(got, want, tolerance)) return;
    if (wrong_++ == 0) first_ = describe(got, want, name());
  }
  [[nodiscard]] std::optional<Mismatch> result(std::size_t total) const;

 private:
  static Mismatch describe(float got, double want, const std::string& name);

  std::size_t wrong_ = 0;
  Mismatch first_;
};

/// The shortest text that reads back as the same float.
std::string to_text(float value);

/// "m = 33, k = 65"; the seed of a lab's own generator is left out.
std::string to_text(const Sizes& sizes);

}  // namespace warpbook::harness

/// Each task defines this.
extern "C" [[gnu::visibility("default")]] const warpbook::harness::Task* warpbook_task();
