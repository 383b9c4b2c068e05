#include "harness/timing.hpp"

#include <algorithm>
#include <chrono>

#include "harness/lab.cuh"

namespace warpbook::harness {
namespace {

constexpr int kFewestRounds = 10;
constexpr std::chrono::milliseconds kShortestTotal{500};

Timing summarise(const std::string& step, std::vector<double> seconds) {
  std::ranges::sort(seconds);
  const std::size_t count = seconds.size();
  const double median = seconds[count / 2];
  return {step, median, (seconds[count * 3 / 4] - seconds[count / 4]) / median, count};
}

}  // namespace

std::vector<Timing> time_steps(Arguments& arguments) {
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  CUDA_CHECK(cudaEventCreate(&start));
  CUDA_CHECK(cudaEventCreate(&end));
  std::vector<std::string> order;
  std::map<std::string, std::vector<double>> samples;
  arguments.run_steps_with([&](const char* name, const std::function<void()>& call) {
    CUDA_CHECK(cudaEventRecord(start));
    call();
    CUDA_CHECK(cudaEventRecord(end));
    CUDA_CHECK(cudaDeviceSynchronize());
    float milliseconds = 0;
    CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, end));
    if (!samples.contains(name)) order.emplace_back(name);
    samples[name].push_back(milliseconds / 1e3);
  });
  const auto deadline = std::chrono::steady_clock::now() + kShortestTotal;
  for (int round = 0; round < kFewestRounds || std::chrono::steady_clock::now() < deadline; ++round) drive(arguments);
  arguments.run_steps_with({});
  CUDA_CHECK(cudaEventDestroy(start));
  CUDA_CHECK(cudaEventDestroy(end));

  std::vector<Timing> timings(order.size());
  std::ranges::transform(order, timings.begin(),
                         [&](const std::string& step) { return summarise(step, samples[step]); });
  return timings;
}

}  // namespace warpbook::harness
