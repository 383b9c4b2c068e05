#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "ptx/flow_graph.hpp"

namespace warpbook::ptx {

/// What ptxas makes of one shared-memory access.
struct MergedAccess {
  bool absorbed = false;  ///< An earlier instruction does its work.
  std::uint8_t size = 0;  ///< If not 0, it grows to this many bytes...
  std::int8_t shift = 0;  ///< ...which start this far from its own address.
};

using AddressOf = std::function<std::uint64_t(const Operand& shared_array)>;

/// ptxas joins neighbouring shared accesses into wider ones where it can prove their alignment, and that changes
/// their bank conflicts. The result has one entry for each instruction of each block.
std::vector<std::vector<MergedAccess>> merge_shared_accesses(const FlowGraph& graph, const Function& function,
                                                             const Module& module, const AddressOf& address_of);

}  // namespace warpbook::ptx
