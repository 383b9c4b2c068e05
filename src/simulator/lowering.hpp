#pragma once

#include "simulator/linker.hpp"

namespace warpbook::simulator {

/// Turns a PTX function into runs of ops. An instruction that we do not know ends its run as `unsupported`,
/// so it stops a launch only if a thread gets there.
Function lower(const ptx::Function& source, Linker& linker);

}  // namespace warpbook::simulator
