#include "analysis/finding.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpbook::analysis {
namespace {

// In the order of the enumeration.
constexpr auto kKindNames = std::to_array<std::string_view>(
    {"out-of-bounds", "misaligned", "use-after-free", "host-pointer", "device-pointer", "uninitialized", "race",
     "barrier", "warp-mask", "bad-launch", "api-error", "runaway", "assert", "crash", "leak"});

}  // namespace

std::string_view name_of(FindingKind kind) { return kKindNames[static_cast<std::size_t>(kind)]; }

std::string_view name_of(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

void fold_into(std::vector<Finding>& findings, Finding finding) {
  const auto known = std::ranges::find_if(findings, [&](const Finding& other) {
    return other.kind == finding.kind && other.message == finding.message &&
           std::minmax(other.where, other.other) == std::minmax(finding.where, finding.other);
  });
  if (known == findings.end()) {
    findings.push_back(std::move(finding));
  } else {
    known->cases += finding.cases;
    known->blocks += finding.blocks;
  }
}

bool has_error(const std::vector<Finding>& findings) {
  return std::ranges::count(findings, Severity::error, &Finding::severity) > 0;
}

std::string how_often(const Finding& finding) {
  if (finding.cases <= 1) return {};
  const std::string blocks = finding.blocks > 0 ? " in " + counted(finding.blocks, "block") : "";
  return fmt::format("{}{} have this cause; this is one of them", counted(finding.cases, finding.unit), blocks);
}

std::string with_commas(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string counted(std::uint64_t number, std::string_view noun) {
  const bool hisses = noun.ends_with('s') || noun.ends_with("ch");
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : hisses ? "es" : "s");
}

}  // namespace warpbook::analysis
