#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

namespace warpbook::runtime {

using Command = std::vector<std::string>;
using Environment = std::map<std::string, std::string>;

/// This process's own, to be changed for a child.
Environment current_environment();

struct Captured {
  int status = 0;  ///< 128 + n after signal n.
  bool timed_out = false;
  std::string output;  ///< Standard output and error together, cut short after a mebibyte.
};

/// Throws std::system_error if the command cannot be started.
Captured capture(const Command& command, std::chrono::seconds limit,
                 const Environment& environment = current_environment());

}  // namespace warpbook::runtime
