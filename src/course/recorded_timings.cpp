#include "course/recorded_timings.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "course/input_error.hpp"

namespace warpbook::course {

std::vector<RecordedTiming> read_recorded_timings(const Workbook& workbook) {
  constexpr int kTimingsFormat = 1;
  const std::filesystem::path path = workbook.root() / "benchmarks" / "recorded" / "labs.json";
  std::vector<RecordedTiming> timings;
  if (!std::filesystem::exists(path)) return timings;
  try {
    const auto file = nlohmann::ordered_json::parse(std::ifstream(path));
    if (file.at("version") > kTimingsFormat) throw InputError(path.string() + " is newer than this warpbook can read");
    for (const auto& run : file.at("runs")) {
      harness::Sizes sizes;
      for (const auto& size : run.at("sizes").items()) sizes.emplace_back(size.key(), size.value());
      for (const auto& step : run.at("steps")) {
        timings.push_back({run.at("lab"),
                           step.at("step"),
                           run.at("gpu"),
                           sizes,
                           step.at("seconds"),
                           {step.at("flops"), step.at("bytes")}});
      }
    }
  } catch (const nlohmann::json::exception& error) {
    throw InputError(path.string() + ": " + error.what());
  }
  return timings;
}

const RecordedTiming* find_largest(const std::vector<RecordedTiming>& timings, std::string_view lab,
                                   std::string_view step) {
  const RecordedTiming* largest = nullptr;
  for (const RecordedTiming& timing : timings) {
    if (timing.lab == lab && timing.step == step && (largest == nullptr || timing.seconds > largest->seconds)) {
      largest = &timing;
    }
  }
  return largest;
}

}  // namespace warpbook::course
