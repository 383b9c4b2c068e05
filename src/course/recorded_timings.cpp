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
    const nlohmann::json file = nlohmann::json::parse(std::ifstream(path));
    if (file.at("version") > kTimingsFormat) throw InputError(path.string() + " is newer than this warpbook can read");
    for (const nlohmann::json& run : file.at("runs")) {
      for (const nlohmann::json& step : run.at("steps")) {
        timings.push_back({run.at("lab"),
                           step.at("step"),
                           run.at("gpu"),
                           run.at("sizes"),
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
    if (timing.lab == lab && timing.step == step && (largest == nullptr || timing.seconds > largest->seconds))
      largest = &timing;
  }
  return largest;
}

}  // namespace warpbook::course
