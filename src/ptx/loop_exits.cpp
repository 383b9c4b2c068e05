#include "ptx/loop_exits.hpp"

#include <array>
#include <map>
#include <set>

#include "ptx/liveness.hpp"

namespace warpbook::ptx {
namespace {

bool depends_only_on_registers(const Instruction& instruction) {
  static constexpr auto kOpcodes =
      std::to_array<std::string_view>({"mov", "cvt", "add", "sub", "mul", "mad", "fma", "div", "rem",  "abs", "neg",
                                       "min", "max", "and", "or",  "xor", "not", "shl", "shr", "setp", "selp"});
  const auto is_clock = [](const Operand& source) {
    return source.name.starts_with("%clock") || source.name.starts_with("%globaltimer");
  };
  return std::ranges::find(kOpcodes, instruction.opcode) != kOpcodes.end() &&
         std::ranges::none_of(instruction.sources, is_clock);
}

}  // namespace

std::optional<std::vector<std::uint32_t>> deciding_registers(const FlowGraph& graph, std::uint32_t header) {
  std::multimap<std::uint32_t, const Instruction*> writers;
  std::set<std::uint32_t> seen;
  std::vector<std::uint32_t> deciding;
  const auto add = [&](std::uint32_t reg) {
    if (seen.insert(reg).second) deciding.push_back(reg);
  };
  for (std::uint32_t block = header; block <= graph[header].loop_end; ++block) {
    for (const Instruction& instruction : graph[block].instructions) {
      if (instruction.opcode == "call") return std::nullopt;  // The callee may exit.
      for_each_register_written(instruction, [&](std::uint32_t reg) { writers.emplace(reg, &instruction); });
      if (!instruction.targets.empty()) for_each_register_read(instruction, add);
    }
  }
  for (std::size_t done = 0; done < seen.size(); ++done) {
    for (auto [writer, end] = writers.equal_range(deciding[done]); writer != end; ++writer) {
      if (!depends_only_on_registers(*writer->second)) return std::nullopt;
      for_each_register_read(*writer->second, add);
    }
  }
  return deciding;
}

}  // namespace warpbook::ptx
