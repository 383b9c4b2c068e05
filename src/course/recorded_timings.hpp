#pragma once

#include "course/workbook.hpp"
#include "harness/task.hpp"

namespace warpbook::course {

/// One step of one solution, as it was once measured on a named GPU.
struct RecordedTiming {
  std::string lab;
  std::string step;
  std::string gpu;
  harness::Sizes sizes;
  double seconds = 0;
  harness::Work work;
};

/// From benchmarks/recorded/labs.json; empty if the workbook has none.
std::vector<RecordedTiming> read_recorded_timings(const Workbook& workbook);

/// The longest recording of a step, or null.
const RecordedTiming* find_largest(const std::vector<RecordedTiming>& timings, std::string_view lab,
                                   std::string_view step);

}  // namespace warpbook::course
