#include <cstring>

#include "runtime/standin/registry.hpp"

using namespace warpbook::runtime;
using namespace warpbook::runtime::standin;

namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  /// Taken at the <<<...>>> itself: by the launch, the stack runs through a stub that has the kernel's own line.
  Stack stack{};
};

/// A stack, because an argument of one launch may call a function that makes another.
thread_local std::vector<Configuration> pushed;
thread_local std::optional<Stack> popped_at;

cudaError_t launch(const void* function, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                   cudaStream_t stream, bool cooperative, Caller caller = {}) {
  const std::optional<Stack> stack = std::exchange(popped_at, std::nullopt);
  if (stack) caller.stack = &*stack;
  const KernelInfo& kernel = kernel_info(function, caller);
  const Arguments shape{kernel.handle, grid.x,  grid.y,       grid.z,         block.x,
                        block.y,       block.z, shared_bytes, number(stream), cooperative ? 1U : 0U};
  return ask(Call::launch, shape, kernel.pack(arguments), caller).status;
}

}  // namespace

extern "C" {

// NOLINTBEGIN(bugprone-reserved-identifier): <<<...>>> compiles to calls of these.
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) {
  pushed.push_back({grid, block, shared_bytes, stream, current_stack()});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes, void* stream) {
  if (pushed.empty()) return refuse(cudaErrorMissingConfiguration, "a kernel was called without <<<...>>>");
  const Configuration& top = pushed.back();
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *static_cast<cudaStream_t*>(stream) = top.stream;
  popped_at = top.stack;
  pushed.pop_back();
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  *kernel = std::bit_cast<cudaKernel_t>(function);
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                               cudaStream_t stream) {
  return launch(kernel, grid, block, arguments, shared_bytes, stream, false, "a launch");
}
// NOLINTEND(bugprone-reserved-identifier)

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                             cudaStream_t stream) {
  return launch(function, grid, block, arguments, shared_bytes, stream, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                                        std::size_t shared_bytes, cudaStream_t stream) {
  return launch(function, grid, block, arguments, shared_bytes, stream, true);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* function, void** arguments) {
  bool cooperative = false;
  for (const cudaLaunchAttribute& attribute : std::span(configuration->attrs, configuration->numAttrs)) {
    if (attribute.id == cudaLaunchAttributeClusterDimension) unsupported("thread block clusters");
    cooperative |= attribute.id == cudaLaunchAttributeCooperative && attribute.val.cooperative != 0;
  }
  return launch(function, configuration->gridDim, configuration->blockDim, arguments, configuration->dynamicSmemBytes,
                configuration->stream, cooperative);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  const Response response = ask(Call::kernel_attributes, {kernel_info(function, {}).handle});
  response.payload.copy(reinterpret_cast<char*>(attributes), sizeof *attributes);
  return response.status;
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) return cudaSuccess;
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) unsupported("thread block clusters");
  return ask(Call::set_shared_limit, {kernel_info(function, {}).handle, number(value)}).status;
}

cudaError_t cudaFuncSetCacheConfig(const void* /*function*/, cudaFuncCache /*preference*/) { return cudaSuccess; }

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int threads,
                                                          std::size_t shared_bytes) {
  return ask(Call::occupancy, {kernel_info(function, {}).handle, number(threads), shared_bytes}).into(blocks);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* function, int threads,
                                                                   std::size_t shared_bytes, unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
}

}  // extern "C"
