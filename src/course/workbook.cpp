#include "course/workbook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "course/input_error.hpp"
#include "course/toml_table.hpp"

namespace warpbook::course {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kCourseFormat = 1;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::optional<fs::path> find_folder(const fs::path& labs, const std::string& name) {
  if (!fs::is_directory(labs) || fs::path(name).filename() != name) return std::nullopt;
  for (const fs::directory_entry& chapter : fs::directory_iterator(labs)) {
    if (chapter.is_directory() && fs::exists(chapter.path() / name / "lab.toml")) return chapter.path() / name;
  }
  return std::nullopt;
}

}  // namespace

Workbook::Workbook(fs::path root) : root_(std::move(root)) {
  const TomlTable course = TomlTable::read(root_ / "course.toml", kCourseFormat);
  course.allow_only({"version", "core", "optional"});
  for (const std::string_view list : {"core", "optional"}) {
    for (const std::string& name : course.texts(list)) {
      const auto folder = find_folder(root_ / "labs", name);
      if (!folder) course.fail(list, fmt::format("names `{0}`, and there is no labs/*/{0}/lab.toml", name));
      if (std::ranges::count(labs_, name, &Lab::name) > 0) {
        course.fail(list, fmt::format("names `{}` a second time", name));
      }
      labs_.push_back(read_lab(*folder));
      labs_.back().core = list == "core";
    }
  }
  if (labs_.empty()) course.fail("core", "must name at least one lab");
}

const Lab& Workbook::lab(std::string_view name) const {
  const auto closest =
      std::ranges::min_element(labs_, {}, [&](const Lab& lab) { return edit_distance(name, lab.name); });
  if (closest->name == name) return *closest;
  const bool is_near = 2 * edit_distance(name, closest->name) <= closest->name.size();
  throw InputError(
      fmt::format("there is no lab `{}`. {}", name,
                  is_near ? "Did you mean `" + closest->name + "`?" : "`./warpbook list` shows them all."));
}

}  // namespace warpbook::course
