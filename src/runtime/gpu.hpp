#pragma once

#include <string>

namespace warpbook::runtime {

/// The first real GPU in this machine.
struct Gpu {
  bool usable = false;
  bool has_driver = false;
  std::string name;
  std::string problem;  ///< Why it is not usable, as a sentence without its full stop.
};

Gpu find_gpu();

}  // namespace warpbook::runtime
