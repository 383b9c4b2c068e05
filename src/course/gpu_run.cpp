#include "course/gpu_run.hpp"

#include <fstream>

#include "course/lab_build.hpp"
#include "course/trial.hpp"
#include "runtime/scratch_folder.hpp"

namespace warpbook::course {

GpuRun run_on_gpu(const Lab& lab, const std::filesystem::path& source, std::uint64_t seed) {
  constexpr std::chrono::seconds kLimit{120};
  const harness::Task& task = load_task(lab);
  GpuRun run{.sizes = task.demo_sizes(true), .steps = {}, .problem = {}};
  const runtime::ScratchFolder folder;
  const runtime::Compiled compiled =
      runtime::compile(judged_recipe(lab, source), runtime::Build::native, folder / "lab");
  if (!compiled.succeeded) {
    run.problem = "it does not compile for this GPU: " + compiled.diagnostics;
    return run;
  }
  const harness::Case before = prepare_case(lab, "timed", run.sizes, seed);
  harness::write_case(before, folder / "case");
  const runtime::Captured ran =
      runtime::capture({folder / "lab", folder / "case", folder / "results", folder / "timings"}, kLimit);
  harness::Case after = before;
  if (ran.status != 0 || ran.timed_out || !harness::read_results(after, folder / "results")) {
    run.problem = ran.timed_out ? "it took too long" : "it failed: " + ran.output;
  } else if (const auto mismatch = harness::find_mismatch(task, before, after)) {
    run.problem = mismatch->message;
  } else {
    std::ifstream timings(folder / "timings");
    for (MeasuredStep step; timings >> step.step >> step.seconds; run.steps.push_back(step)) {
      step.work = task.work(before, step.step);
    }
  }
  return run;
}

}  // namespace warpbook::course
