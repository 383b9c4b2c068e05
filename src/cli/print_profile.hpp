#pragma once

#include "cli/terminal.hpp"
#include "runtime/session.hpp"

namespace warpbook::cli {

/// For each kernel: its counts by source line, and a sentence on what costs most.
void print_profile(Terminal& out, const std::vector<runtime::LaunchRecord>& launches);

}  // namespace warpbook::cli
