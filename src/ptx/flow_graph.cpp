#include "ptx/flow_graph.hpp"

#include <array>
#include <iterator>
#include <span>

namespace warpbook::ptx {
namespace {

using Index = std::uint32_t;

constexpr std::size_t kMaxLoopNesting = 64;

bool is_branch(const Instruction& instruction) { return instruction.opcode == "bra" || instruction.opcode == "brx"; }

bool falls_through(const Instruction& instruction) {
  if (is_branch(instruction)) return instruction.guard.kind != Operand::Kind::none;
  return instruction.opcode != "ret" && instruction.opcode != "exit" && instruction.opcode != "trap";
}

std::vector<Instruction> guard_only_branches(const std::vector<Instruction>& body) {
  const auto needs_jump = [](const Instruction& instruction) {
    return instruction.guard.kind != Operand::Kind::none && instruction.opcode != "bra";
  };
  std::vector<Index> moved_to{0};
  for (const Instruction& instruction : body) {
    moved_to.push_back(moved_to.back() + (needs_jump(instruction) ? 2 : 1));
  }
  std::vector<Instruction> result;
  for (Instruction instruction : body) {
    for (Index& target : instruction.targets) target = moved_to[target];
    if (needs_jump(instruction)) {
      Instruction jump{.opcode = "bra", .location = instruction.location, .synthetic = true};
      std::swap(jump.guard, instruction.guard);
      jump.guard.negated = !jump.guard.negated;
      jump.targets = {static_cast<Index>(result.size() + 2)};
      result.push_back(std::move(jump));
    }
    result.push_back(std::move(instruction));
  }
  return result;
}

FlowGraph split_into_blocks(std::vector<Instruction> body) {
  std::vector<bool> starts_block(body.size() + 1);
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (ends_block(body[i])) starts_block[i + 1] = true;
    for (const Index target : body[i].targets) starts_block[target] = true;
  }
  starts_block[0] = true;

  FlowGraph graph(1);  // An empty entry block, so that no loop starts at block 0.
  std::vector<Index> block_of(body.size());
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (starts_block[i]) graph.emplace_back();
    block_of[i] = static_cast<Index>(graph.size() - 1);
    graph.back().instructions.push_back(std::move(body[i]));
  }
  graph[0].successors = {1};
  for (Index i = 1; i < graph.size(); ++i) {
    const Instruction& last = graph[i].instructions.back();
    for (const Index target : last.targets) graph[i].successors.push_back(block_of[target]);
    if (falls_through(last)) graph[i].successors.push_back(i + 1);
  }
  return graph;
}

std::vector<Index> reverse_postorder(const FlowGraph& graph) {
  std::vector<Index> order;
  std::vector<bool> seen(graph.size());
  std::vector<std::pair<Index, std::size_t>> path{{0, 0}};
  while (!path.empty()) {
    auto& [block, visited] = path.back();
    if (visited == graph[block].successors.size()) {
      order.push_back(block);
      path.pop_back();
    } else if (const Index next = graph[block].successors[visited++]; !seen[next]) {
      seen[next] = true;
      path.emplace_back(next, 0);
    }
  }
  std::ranges::reverse(order);
  return order;
}

/// Sorts strongly connected components topologically, and does the same inside each without its header.
class Layout {
 public:
  explicit Layout(FlowGraph graph)
      : graph_(std::move(graph)), predecessors_(graph_.size()), rank_(graph_.size()), depth_(graph_.size()) {
    const std::vector<Index> reachable = reverse_postorder(graph_);
    for (Index i = 0; i < reachable.size(); ++i) {
      rank_[reachable[i]] = i;
      for (const Index next : graph_[reachable[i]].successors) predecessors_[next].push_back(reachable[i]);
    }
    place(reachable, 0);
  }

  FlowGraph finish() && {
    std::vector<Index> position(graph_.size());
    for (Index i = 0; i < order_.size(); ++i) position[order_[i]] = i;
    FlowGraph ordered;
    for (const Index block : order_) {
      BasicBlock& placed = ordered.emplace_back(std::move(graph_[block]));
      for (Index& next : placed.successors) next = position[next];
      placed.loop_end = position[placed.loop_end];
    }
    return ordered;
  }

 private:
  static constexpr std::size_t kPlaced = SIZE_MAX;

  /// `blocks` is in reverse postorder, so each component is met at its header (Kosaraju).
  void place(std::span<const Index> blocks, std::size_t depth) {
    if (depth > kMaxLoopNesting) throw Error("loops nest deeper than " + std::to_string(kMaxLoopNesting));
    for (const Index header : blocks) {
      if (depth_[header] != depth) continue;
      const std::vector<Index> body = collect_loop_body(header, depth);
      order_.push_back(header);
      place(body, depth + 1);
      close_loop(header, body);
    }
  }

  std::vector<Index> collect_loop_body(Index header, std::size_t depth) {
    depth_[header] = kPlaced;
    std::vector<Index> found{header};
    for (std::size_t i = 0; i < found.size(); ++i) {
      for (const Index before : predecessors_[found[i]]) {
        if (depth_[before] != depth) continue;
        depth_[before] = depth + 1;
        found.push_back(before);
      }
    }
    add_side_exits(found, depth);
    found.erase(found.begin());
    std::ranges::sort(found, {}, [this](Index block) { return rank_[block]; });
    return found;
  }

  /// On a GPU, lanes that break out of a loop run their own last steps at once, while those that leave by the
  /// loop's condition wait for the others. So what only a break leads to counts as part of the loop.
  void add_side_exits(std::vector<Index>& loop, std::size_t depth) {
    const auto is_outside = [&](Index block) { return block != loop.front() && depth_[block] != depth + 1; };
    const auto can_leave = [&](Index block) { return std::ranges::any_of(graph_[block].successors, is_outside); };
    const auto repeats = [&](Index block) { return std::ranges::count(graph_[block].successors, loop.front()) > 0; };
    std::vector<Index> exits;
    std::ranges::copy_if(loop, std::back_inserter(exits), can_leave);
    if (exits.size() < 2 || std::ranges::none_of(loop, repeats)) return;
    // The condition is at the bottom of an optimised loop, and at the top of any other.
    const auto at_bottom = std::ranges::find_if(exits, repeats);
    exits.erase(at_bottom != exits.end() ? at_bottom : exits.begin());
    while (!exits.empty()) {
      const Index block = exits.back();
      exits.pop_back();
      for (const Index next : graph_[block].successors) {
        const bool is_private = depth_[next] == depth && predecessors_[next].size() == 1;
        if (!is_private || graph_[next].successors.size() > 1) continue;
        depth_[next] = depth + 1;
        loop.push_back(next);
        exits.push_back(next);
      }
    }
  }

  /// With one back edge, placed last, no lane starts an iteration while another is in the one before.
  void close_loop(Index header, std::vector<Index> members) {
    members.push_back(header);
    std::erase_if(members, [&](Index block) { return std::ranges::count(graph_[block].successors, header) == 0; });
    if (members.empty()) return;
    // Loops are watched at their back edges, so that edge must be a plain jump, not the way on from a barrier.
    const std::vector<Instruction>& last = graph_[order_.back()].instructions;
    const bool waits = !last.empty() && ends_block(last.back()) && !is_branch(last.back());
    if (waits || members != std::vector{order_.back()}) {
      const auto latch = static_cast<Index>(graph_.size());
      for (const Index block : members) std::ranges::replace(graph_[block].successors, header, latch);
      graph_.emplace_back().successors = {header};
      order_.push_back(latch);
    }
    graph_[header].loop_end = order_.back();
  }

  FlowGraph graph_;
  std::vector<std::vector<Index>> predecessors_;
  std::vector<Index> rank_;
  std::vector<std::size_t> depth_;
  std::vector<Index> order_;
};

}  // namespace

bool ends_block(const Instruction& instruction) {
  static constexpr auto kOpcodes = std::to_array<std::string_view>(
      {"bra", "brx", "call", "ret", "exit", "trap", "bar", "barrier", "shfl", "vote", "match", "redux"});
  return std::ranges::find(kOpcodes, instruction.opcode) != kOpcodes.end();
}

FlowGraph build_flow_graph(const Function& function) {
  return Layout(split_into_blocks(guard_only_branches(function.body))).finish();
}

}  // namespace warpbook::ptx
