#include "../../noise_task.hpp"

namespace warpbook::harness {
namespace {

constexpr std::int64_t kFrames = 2;

class NoiseInit final : public Task {
 public:
  void prepare(Case& lab_case, Random& random) const override {
    draw_seed(lab_case, random);
    const auto count = static_cast<std::int64_t>(pixel_count(lab_case));
    for (const std::string way : {"subsequence", "seed"}) {
      lab_case.add<curandState>(way + "_states", Buffer::Role::scratch, count);
      lab_case.add<float>(way + "_frames", Buffer::Role::output, kFrames * count);
    }
  }

  [[nodiscard]] std::optional<Mismatch> verify(const Case& before, const Case& after) const override {
    const unsigned long long seed = seed_of(before);
    curandState next;
    curand_init(seed, 0, 0, &next);
    // One skip from each subsequence to the next, where curand_init would start from the first every time.
    const auto by_subsequence = [&](std::size_t /*index*/) {
      const curandState state = next;
      skipahead_sequence(1, &next);
      return state;
    };
    const auto by_seed = [&](std::size_t index) {
      curandState state;
      curand_init((seed << 20U) + index, 0, 0, &state);
      return state;
    };
    const auto mismatch = compare(after, "subsequence_frames", "launch_setup_subsequences", by_subsequence);
    return mismatch ? mismatch : compare(after, "seed_frames", "launch_setup_seeds", by_seed);
  }

  [[nodiscard]] Sizes demo_sizes(bool on_gpu) const override {
    const std::int64_t side = on_gpu ? 1024 : 64;
    return {{"width", side}, {"height", side}};
  }

  [[nodiscard]] Work work(const Case& lab_case, std::string_view step) const override {
    return {.bytes = step == "frame" ? static_cast<double>(pixel_count(lab_case) * sizeof(float)) : 0};
  }

  [[nodiscard]] std::string excerpt(const Case& after) const override {
    const auto frames = after.buffer("subsequence_frames").as<float>();
    return "The first pixel is " + to_text(frames[0]) + ", and in the next frame " +
           to_text(frames[pixel_count(after)]);
  }

  [[nodiscard]] std::optional<Picture> picture(const Case& after) const override {
    Picture picture{static_cast<int>(after.size("width")), static_cast<int>(after.size("height")), {}};
    for (const float value : after.buffer("subsequence_frames").as<float>().first(pixel_count(after))) {
      picture.rgb.insert(picture.rgb.end(), 3, static_cast<std::uint8_t>(value > 0 ? std::min(value, 1.0F) * 255 : 0));
    }
    return picture;
  }

 private:
  /// The lab fixes seed, subsequence and offset, so each value must be exact.
  template <class StateOf>
  static std::optional<Mismatch> compare(const Case& after, const char* buffer, const std::string& setup,
                                         StateOf state_of) {
    const auto frames = after.buffer(buffer).as<float>();
    const std::size_t count = pixel_count(after);
    FloatComparison comparison;
    bool starts_right = false;
    for (std::size_t index = 0; index < count; ++index) {
      curandState state = state_of(index);
      for (std::size_t frame = 0; frame < kFrames; ++frame) {
        comparison.add(frames[frame * count + index], curand_uniform(&state), 0,
                       [&] { return "pixel " + std::to_string(index) + " of frame " + std::to_string(frame); });
        if (index + frame == 0) starts_right = !comparison.result(1);
      }
    }
    auto mismatch = find_classic_fault(frames.first(count), frames.last(count), starts_right);
    if (!mismatch) mismatch = comparison.result(frames.size());
    if (mismatch) mismatch->message = "after " + setup + ", " + mismatch->message;
    return mismatch;
  }
};

}  // namespace
}  // namespace warpbook::harness

const warpbook::harness::Task* warpbook_task() {
  static const warpbook::harness::NoiseInit task;
  return &task;
}
