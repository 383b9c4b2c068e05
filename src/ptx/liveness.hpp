#pragma once

#include <cstdint>
#include <vector>

#include "ptx/flow_graph.hpp"

namespace warpbook::ptx {

/// The span of a function, in reconvergence order, outside which a register holds nothing of use.
struct LiveRange {
  std::uint32_t first = UINT32_MAX;
  std::uint32_t last = 0;
  bool may_be_unset = false;  ///< Some path reads it before any write.

  [[nodiscard]] bool used() const { return first <= last; }
};

struct Liveness {
  std::vector<LiveRange> ranges;            ///< By register.
  std::vector<std::uint32_t> block_starts;  ///< On the same scale.
};

Liveness find_live_ranges(const FlowGraph& graph, std::size_t register_count);

template <class Visit>
void for_each_register_read(const Instruction& instruction, Visit visit) {
  if (instruction.guard.kind == Operand::Kind::reg) visit(instruction.guard.index);
  for (const Operand& source : instruction.sources) {
    if (source.kind == Operand::Kind::reg) visit(source.index);
  }
}

template <class Visit>
void for_each_register_written(const Instruction& instruction, Visit visit) {
  for (const Operand& result : instruction.results) {
    if (result.kind == Operand::Kind::reg) visit(result.index);
  }
}

}  // namespace warpbook::ptx
