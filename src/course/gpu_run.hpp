#pragma once

#include "course/lab.hpp"
#include "harness/task.hpp"

namespace warpbook::course {

struct MeasuredStep {
  std::string step;
  double seconds = 0;
  harness::Work work{};
};

struct GpuRun {
  harness::Sizes sizes;
  std::vector<MeasuredStep> steps;
  std::string problem;  ///< If not empty, why there are no times.
};

/// Builds an answer for this machine's GPU, checks it there and times it. Only for an answer that has passed on
/// the simulator: a GPU cannot be interrupted in an endless loop. Nothing here is graded.
GpuRun run_on_gpu(const Lab& lab, const std::filesystem::path& source, std::uint64_t seed);

}  // namespace warpbook::course
