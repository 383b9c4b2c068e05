#include "runtime/host_lines.hpp"

#include "runtime/debug_file.hpp"

namespace warpbook::runtime {

simulator::SourceLine HostLines::locate(const Stack& stack) {
  const auto [entry, added] = known_.try_emplace(stack);
  simulator::SourceLine& found = entry->second;
  if (!added) return found;
  const DebugFile file(executable_);
  for (const std::uint32_t offset : stack) {
    if (offset == 0 || found.line != 0) break;
    file.for_each_unit([&](Dwarf_Die& unit) {
      Dwarf_Line* line = dwarf_haspc(&unit, offset) > 0 ? dwarf_getsrc_die(&unit, offset) : nullptr;
      const char* path = dwarf_linesrc(line, nullptr, nullptr);
      int number = 0;
      if (path != nullptr && !is_library_(path) && dwarf_lineno(line, &number) == 0) {
        found = {path, static_cast<unsigned>(number)};
      }
    });
  }
  return found;
}

}  // namespace warpbook::runtime
