#pragma once

#include "course/workbook.hpp"

namespace warpbook::course {

/// Which labs the student has passed. Each lab has a file of its own that is replaced in one step, so neither a
/// kill nor a second terminal can damage another lab's.
class Progress {
 public:
  explicit Progress(const Workbook& workbook) : workbook_(workbook) {}

  [[nodiscard]] bool has_passed(const Lab& lab) const;
  void mark_passed(const Lab& lab) const;
  /// The first lab that has not been passed, or null.
  [[nodiscard]] const Lab* current() const;

 private:
  [[nodiscard]] std::filesystem::path file_of(const Lab& lab) const;

  const Workbook& workbook_;
};

}  // namespace warpbook::course
