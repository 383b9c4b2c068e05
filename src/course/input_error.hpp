#pragma once

#include <stdexcept>

namespace warpbook::course {

/// Something that the user gave us is wrong: a name, a file, a manifest. The message says what.
using InputError = std::invalid_argument;

}  // namespace warpbook::course
