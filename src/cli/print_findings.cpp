#include "cli/print_findings.hpp"

#include <fmt/format.h>

#include <fstream>
#include <span>

namespace warpbook::cli {
namespace {

using analysis::Finding;

constexpr std::size_t kMostShown = 10;
constexpr std::size_t kLongestLine = 160;

void print_source(Terminal& out, const Finding& finding) {
  std::vector<simulator::SourceLine> places{finding.where};
  if (finding.other != finding.where && finding.other.file == finding.where.file) places.push_back(finding.other);
  std::ranges::sort(places);
  for (const simulator::SourceLine& place : places) {
    const std::string text = source_text(place);
    if (text.empty()) continue;
    out.write(fmt::format("{:>6} | ", place.line), Style::faint)
        .line(text, place == finding.where ? Style::strong : Style::plain);
  }
}

void print_finding(Terminal& out, const Finding& finding) {
  if (finding.where.line != 0) {
    out.write(fmt::format("{}:{}: ", display_path(finding.where.file), finding.where.line), Style::strong);
  }
  out.write(fmt::format("{}: ", name_of(finding.severity)),
            finding.severity == analysis::Severity::error ? Style::bad : Style::warning);
  out.write(finding.message, Style::strong).line(fmt::format(" [{}]", name_of(finding.kind)), Style::faint);
  print_source(out, finding);
  if (!finding.example.empty()) out.labelled("", Style::plain, finding.example);
  if (const std::string frequency = how_often(finding); !frequency.empty()) {
    out.labelled("note", Style::note, frequency);
  }
  if (!finding.hint.empty()) out.labelled("hint", Style::note, finding.hint);
}

}  // namespace

std::string source_text(const simulator::SourceLine& place) {
  if (place.line == 0 || !std::filesystem::is_regular_file(place.file)) return {};
  std::ifstream file(place.file);
  std::string text;
  for (unsigned number = 0; number < place.line; ++number) {
    if (!std::getline(file, text)) return {};
  }
  text.erase(text.find_last_not_of(" \t\r") + 1).erase(0, text.find_first_not_of(" \t"));
  return text.size() > kLongestLine ? text.substr(0, kLongestLine) + " ..." : text;
}

void print_findings(Terminal& out, std::vector<Finding> findings) {
  // What follows from an error would only distract from it.
  if (has_error(findings)) {
    std::erase_if(findings, [](const Finding& finding) { return finding.severity != analysis::Severity::error; });
  }
  for (const Finding& finding : std::span(findings).first(std::min(findings.size(), kMostShown))) {
    print_finding(out, finding);
  }
  if (findings.size() > kMostShown) {
    out.labelled("note", Style::note, fmt::format("{} more; --json has them all", findings.size() - kMostShown), 0);
  }
}

}  // namespace warpbook::cli
