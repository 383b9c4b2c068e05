#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/json_reports.hpp"
#include "cli/terminal.hpp"

namespace warpbook::cli {

int list(bool json) {
  const course::Workbook workbook(workbook_root());
  if (json) {
    write_lab_list("-", workbook);
    return kPassed;
  }
  const course::Progress progress(workbook);
  const course::Lab* current = progress.current();
  std::vector<Terminal::Row> rows{{"", "lab", "minutes", "task"}};
  for (const course::Lab& lab : workbook.labs()) {
    rows.push_back({progress.has_passed(lab) ? "passed"
                    : &lab == current        ? "next"
                                             : "",
                    lab.name, std::to_string(lab.minutes), lab.title + (lab.core ? "" : " (optional)")});
  }
  Terminal out(stdout);
  out.table(rows, "llrl");
  if (current != nullptr) {
    out.line(fmt::format("\nEdit {}, then run `./warpbook check`.", display_path(current->starter)));
  }
  return kPassed;
}

}  // namespace warpbook::cli
