#pragma once

#include <string_view>

namespace warpbook::runtime {

/// The PTX in nvcc's container that suits the simulated device best. Throws simulator::Unsupported if there is
/// none in plain text.
std::string_view ptx_in(std::string_view fat_binary);

}  // namespace warpbook::runtime
