#pragma once

#include "cli/commands.hpp"
#include "course/workbook.hpp"

namespace warpbook::cli {

struct Answer {
  const course::Lab& lab;
  std::filesystem::path source;
};

/// With no lab named, it is the first that the student has not passed.
Answer choose_answer(const course::Workbook& workbook, const AnswerOptions& options);

}  // namespace warpbook::cli
