#include "cli/answer.hpp"

#include <cstdlib>

#include "course/input_error.hpp"
#include "course/progress.hpp"

namespace warpbook::cli {

std::filesystem::path workbook_root() {
  const char* root = std::getenv("WARPBOOK_ROOT");
  return std::filesystem::absolute(root != nullptr ? root : WARPBOOK_SOURCE_ROOT);
}

Answer choose_answer(const course::Workbook& workbook, const AnswerOptions& options) {
  const course::Lab* lab = options.lab.empty() ? course::Progress(workbook).current() : &workbook.lab(options.lab);
  if (lab == nullptr) throw course::InputError("you have passed every lab; name the one that you mean");
  if (!options.solution) return {*lab, options.source.empty() ? lab->starter : options.source};
  if (!std::filesystem::exists(lab->solution)) {
    throw course::InputError("this workbook does not have the solution of " + lab->name);
  }
  return {*lab, lab->solution};
}

}  // namespace warpbook::cli
