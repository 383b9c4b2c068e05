#include "cli/print_profile.hpp"

#include <fmt/format.h>

#include "analysis/profile.hpp"
#include "cli/print_findings.hpp"
#include "course/budgets.hpp"

namespace warpbook::cli {
namespace {

using analysis::Counts;
using analysis::with_commas;

constexpr std::size_t kMostKernels = 12;
constexpr std::size_t kMostLines = 8;
constexpr std::size_t kSourceWidth = 44;

std::string shape(simulator::Dim3 size) {
  if (size.z > 1) return fmt::format("{} x {} x {}", size.x, size.y, size.z);
  return size.y > 1 ? fmt::format("{} x {}", size.x, size.y) : with_commas(size.x);
}

Terminal::Row row_of(std::string line, const Counts& counts, std::string source) {
  const auto cell = [](std::uint64_t count) { return count == 0 ? "-" : with_commas(count); };
  if (source.size() > kSourceWidth) source.replace(kSourceWidth - 3, std::string::npos, "...");
  return {std::move(line),
          cell(counts.global_load_requests + counts.global_store_requests),
          cell(counts.global_load_sectors + counts.global_store_sectors),
          cell(counts.shared_load_requests + counts.shared_store_requests),
          cell(counts.shared_load_conflicts + counts.shared_store_conflicts),
          cell(counts.divergent_branches),
          cell(counts.flops),
          std::move(source)};
}

void print_kernel(Terminal& out, const analysis::KernelProfile& kernel) {
  out.line();
  out.write(kernel.name, Style::strong)
      .line(fmt::format(": {}, {}grid {}, block {}, {} (all counted)", analysis::counted(kernel.launches, "launch"),
                        kernel.launches > 1 ? "the first with " : "", shape(kernel.grid), shape(kernel.block),
                        analysis::counted(kernel.total.instructions, "warp instruction")));
  std::vector<Terminal::Row> rows{
      {"line", "global requests", "sectors", "shared requests", "conflicts", "divergent", "FLOPs", ""}};
  for (const auto& [place, counts] : kernel.costliest_lines(kMostLines)) {
    rows.push_back(place.line == 0 ? row_of("", counts, "(library code)")
                                   : row_of(std::to_string(place.line), counts, source_text(place)));
  }
  const std::optional<double> intensity = kernel.flops_per_byte();
  rows.push_back(
      row_of("all", kernel.total, intensity ? course::format_figure(*intensity) + " FLOPs a byte requested" : ""));
  out.table(rows, "rrrrrrrl");
  out.labelled("", Style::plain, kernel.what_costs_most());
}

}  // namespace

void print_profile(Terminal& out, const std::vector<runtime::LaunchRecord>& launches) {
  analysis::Profile profile;
  for (const runtime::LaunchRecord& launch : launches) profile.add(launch.report);
  const std::vector<analysis::KernelProfile> kernels = profile.busiest(kMostKernels);
  for (const analysis::KernelProfile& kernel : kernels) print_kernel(out, kernel);
  if (profile.size() > kernels.size()) {
    out.line(fmt::format("\n{} more kernels did less; --json has them all.", profile.size() - kernels.size()));
  }
}

}  // namespace warpbook::cli
