#pragma once

#include <filesystem>

#include "harness/task.hpp"

namespace warpbook::course {

/// Makes the file's folder if it is missing.
void write_png(const harness::Picture& picture, const std::filesystem::path& path);

}  // namespace warpbook::course
