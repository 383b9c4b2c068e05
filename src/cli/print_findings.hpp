#pragma once

#include "analysis/finding.hpp"
#include "cli/terminal.hpp"

namespace warpbook::cli {

/// As a compiler would: the place, the source line, one case, how often, and what to try.
void print_findings(Terminal& out, std::vector<analysis::Finding> findings);

/// One line of a source file without its indentation; empty if there is no such line.
std::string source_text(const simulator::SourceLine& place);

}  // namespace warpbook::cli
