#pragma once

#include <string>
#include <vector>

#include "harness/driver.hpp"

namespace warpbook::harness {

struct Timing {
  std::string step;
  double seconds = 0;  ///< The median of one call, its launches included.
  double spread = 0;   ///< The distance between the quartiles, as a share of the median.
  std::size_t samples = 0;
};

/// Drives the lab again and again on a GPU, with warm caches, and times each step between two events.
std::vector<Timing> time_steps(Arguments& arguments);

}  // namespace warpbook::harness
