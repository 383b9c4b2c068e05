#pragma once

#include <filesystem>
#include <map>

#include "runtime/protocol.hpp"
#include "simulator/program.hpp"

namespace warpbook::runtime {

/// Turns the stack of a host call into the line of the user's source that made it.
class HostLines {
 public:
  HostLines(std::filesystem::path executable, simulator::Program::IsLibrary is_library)
      : executable_(std::move(executable)), is_library_(std::move(is_library)) {}

  /// Empty if no frame is the user's.
  simulator::SourceLine locate(const Stack& stack);

 private:
  std::filesystem::path executable_;
  simulator::Program::IsLibrary is_library_;
  std::map<Stack, simulator::SourceLine> known_;
};

}  // namespace warpbook::runtime
