#include "ptx/liveness.hpp"

namespace warpbook::ptx {
namespace {

using Index = std::uint32_t;

struct Mentions {
  std::vector<Index> written_in;
  std::vector<Index> needed_by;  ///< Blocks that read the register before they write it.
};

void extend(LiveRange& range, Index position) {
  range.first = std::min(range.first, position);
  range.last = std::max(range.last, position);
}

}  // namespace

Liveness find_live_ranges(const FlowGraph& graph, std::size_t register_count) {
  std::vector<LiveRange> ranges(register_count);
  std::vector<Mentions> mentions(register_count);
  std::vector<std::vector<Index>> predecessors(graph.size());
  std::vector<Index> starts{0};
  for (Index block = 0; block < graph.size(); ++block) {
    Index position = starts.back();
    for (const Instruction& instruction : graph[block].instructions) {
      ++position;
      for_each_register_read(instruction, [&](Index reg) {
        extend(ranges[reg], position);
        const std::vector<Index>& written = mentions[reg].written_in;
        if (written.empty() || written.back() != block) mentions[reg].needed_by.push_back(block);
      });
      for_each_register_written(instruction, [&](Index reg) {
        extend(ranges[reg], position);
        mentions[reg].written_in.push_back(block);
      });
    }
    starts.push_back(position + 2);
    for (const Index next : graph[block].successors) predecessors[next].push_back(block);
  }

  // Walks back from each use to the writes that reach it. A block's marks hold the register's number, so
  // they need no clearing.
  std::vector<Index> writes(graph.size(), UINT32_MAX);
  std::vector<Index> visited(graph.size(), UINT32_MAX);
  for (Index reg = 0; reg < register_count; ++reg) {
    for (const Index block : mentions[reg].written_in) writes[block] = reg;
    std::vector<Index>& pending = mentions[reg].needed_by;
    while (!pending.empty()) {
      const Index block = pending.back();
      pending.pop_back();
      if (visited[block] == reg) continue;
      visited[block] = reg;
      extend(ranges[reg], starts[block]);
      if (block == 0) ranges[reg].may_be_unset = true;
      for (const Index before : predecessors[block]) {
        extend(ranges[reg], starts[before + 1] - 1);
        if (writes[before] != reg) pending.push_back(before);
      }
    }
  }
  return {std::move(ranges), std::move(starts)};
}

}  // namespace warpbook::ptx
