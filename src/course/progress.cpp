#include "course/progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "course/toml_table.hpp"

namespace warpbook::course {

namespace fs = std::filesystem;

constexpr int kProgressFormat = 1;

fs::path Progress::file_of(const Lab& lab) const {
  return workbook_.state_folder() / "progress" / (lab.name + ".toml");
}

bool Progress::has_passed(const Lab& lab) const {
  return fs::exists(file_of(lab)) && TomlTable::read(file_of(lab), kProgressFormat).text("status") == "passed";
}

void Progress::mark_passed(const Lab& lab) const {
  const fs::path file = file_of(lab);
  const fs::path draft = file.string() + "." + std::to_string(getpid());
  fs::create_directories(file.parent_path());
  std::ofstream text(draft);
  text << "version = " << kProgressFormat << "\nstatus = \"passed\"\n";
  if (!text.flush()) throw std::system_error(errno, std::generic_category(), "cannot write " + draft.string());
  fs::rename(draft, file);
}

const Lab* Progress::current() const {
  const auto open = std::ranges::find_if(workbook_.labs(), [this](const Lab& lab) { return !has_passed(lab); });
  return open == workbook_.labs().end() ? nullptr : &*open;
}

}  // namespace warpbook::course
