#pragma once

#include "runtime/call.hpp"

namespace warpbook::runtime {

/// Modules, kernels and launches. Handles count from 1.
class KernelCalls {
 public:
  explicit KernelCalls(Session& session) : session_(session) {}

  Answer load_module(std::string_view fat_binary);
  Answer find_kernel(u64 module, std::string_view name);
  Answer find_variable(u64 module, std::string_view name);
  Answer attributes(u64 kernel);
  void set_shared_limit(u64 kernel, u64 bytes);
  Answer occupancy(u64 kernel, u64 threads, u64 shared_bytes);

  /// Refuses a launch that a GPU would refuse.
  const simulator::LaunchResult& launch(const Request& request, std::string_view parameters);

 private:
  struct Entry {
    simulator::Program* program;
    const simulator::Kernel* kernel;
    unsigned registers;
    u64 shared_limit;

    [[nodiscard]] u64 max_threads() const;
  };

  simulator::Program& module_at(u64 handle);
  Entry& kernel_at(u64 handle);
  static void check_shape(const Entry& entry, const simulator::Launch& launch, u64 shared_bytes, bool cooperative);

  Session& session_;
  std::deque<simulator::Program> modules_;
  std::vector<Entry> kernels_;
  u64 instructions_ = 0;
};

}  // namespace warpbook::runtime
