#pragma once

#include <cstdint>
#include <vector>

#include "ptx/module.hpp"

namespace warpbook::ptx {

/// Instructions that a warp runs without a stop. Only the last may branch, call or wait for other threads.
struct BasicBlock {
  std::vector<Instruction> instructions;
  /// A conditional branch lists its target, then the block that follows it.
  std::vector<std::uint32_t> successors;
  /// For the first block of a loop, the block that jumps back to it; otherwise 0.
  std::uint32_t loop_end = 0;
};

/// Block 0 is the entry. Only branches have guards: any other guarded instruction is jumped over.
///
/// Blocks are in *reconvergence order*: every edge points forward, except one edge at the end of each loop.
/// So a warp that always runs its earliest lanes first rejoins wherever their paths meet.
using FlowGraph = std::vector<BasicBlock>;

FlowGraph build_flow_graph(const Function& function);

/// Whether the instruction must be the last of its block.
bool ends_block(const Instruction& instruction);

}  // namespace warpbook::ptx
