#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ptx/flow_graph.hpp"

namespace warpbook::ptx {

/// The registers that decide every branch of the loop that starts at `header`, or nothing if memory, a call or
/// another thread has a say. If one iteration leaves them all as they were, the loop never ends.
std::optional<std::vector<std::uint32_t>> deciding_registers(const FlowGraph& graph, std::uint32_t header);

}  // namespace warpbook::ptx
