#include "harness/task.hpp"

namespace warpbook::harness {
namespace {

class VectorAdd final : public Task {
 public:
  void prepare(Case& lab_case, Random& random) const override {
    const std::int64_t n = lab_case.size("n");
    for (const char* name : {"a", "b"}) {
      for (float& value : lab_case.add<float>(name, Buffer::Role::input, n, Buffer::Place::host)) {
        value = random.fraction();
      }
    }
    lab_case.add<float>("c", Buffer::Role::output, n, Buffer::Place::host);
  }

  [[nodiscard]] std::optional<Mismatch> verify(const Case& before, const Case& after) const override {
    const auto a = before.buffer("a").as<float>();
    const auto b = before.buffer("b").as<float>();
    const auto c = after.buffer("c").as<float>();
    FloatComparison comparison;
    for (std::size_t i = 0; i < c.size(); ++i) {
      // One addition rounds the same way on every machine, so there is no tolerance.
      comparison.add(c[i], a[i] + b[i], 0, [&] { return "c[" + std::to_string(i) + "]"; });
    }
    return comparison.result(c.size());
  }

  [[nodiscard]] Sizes demo_sizes(bool on_gpu) const override { return {{"n", on_gpu ? 1 << 24 : 100'000}}; }

  [[nodiscard]] Work work(const Case& lab_case, std::string_view /*step*/) const override {
    return {.bytes = 3.0 * sizeof(float) * static_cast<double>(lab_case.size("n"))};
  }

  [[nodiscard]] std::string excerpt(const Case& after) const override {
    const auto first = [&](const char* name) { return to_text(after.buffer(name).as<float>()[0]); };
    return "c[0] = " + first("a") + " + " + first("b") + " = " + first("c");
  }
};

}  // namespace
}  // namespace warpbook::harness

const warpbook::harness::Task* warpbook_task() {
  static const warpbook::harness::VectorAdd task;
  return &task;
}
