#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace warpbook::runtime {

enum class Build : std::uint8_t {
  optimised,  ///< For the simulator, and for any GPU from Turing on when `Recipe::portable`.
  debug,      ///< -G: the source's own accesses, in its own order.
  native,     ///< For the GPU in this machine.
};

struct Recipe {
  std::vector<std::filesystem::path> sources;
  std::vector<std::string> flags{};
  std::vector<std::filesystem::path> libraries{};
  bool portable = false;
};

/// What ptxas says a kernel needs.
struct KernelResources {
  unsigned registers = 0;
  unsigned spilled_bytes = 0;
};

struct Compiled {
  bool succeeded = false;
  std::string diagnostics;
  std::map<std::string, KernelResources> kernels;  ///< By mangled name.
};

/// Builds an executable with nvcc. ptxas runs too, so that what no GPU would take is a compile error.
Compiled compile(const Recipe& recipe, Build build, const std::filesystem::path& executable);

/// Builds one source's device code with its debug data. False if that fails.
bool compile_debug_data(const Recipe& recipe, const std::filesystem::path& source, const std::filesystem::path& cubin);

/// Splits nvcc's output into diagnostics and resources.
Compiled read_compiler_output(const std::string& output);

}  // namespace warpbook::runtime
