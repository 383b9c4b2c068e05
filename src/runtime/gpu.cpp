#include "runtime/gpu.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

namespace warpbook::runtime {

Gpu find_gpu() {
  constexpr int kOldestCapability = 75;  // That CUDA 13 compiles for.
  int driver = 0;
  cudaDriverGetVersion(&driver);
  Gpu gpu{.has_driver = driver != 0};
  cudaDeviceProp properties{};
  if (!gpu.has_driver) {
    gpu.problem = "no NVIDIA driver is installed";
  } else if (const cudaError_t status = cudaGetDeviceProperties(&properties, 0);
             status == cudaErrorInsufficientDriver) {
    gpu.problem = fmt::format("the driver supports CUDA {}.{}, and the toolkit needs {}", driver / 1000,
                              driver % 1000 / 10, CUDART_VERSION / 1000);
  } else if (status != cudaSuccess) {
    gpu.problem = cudaGetErrorString(status);
  } else if (properties.major * 10 + properties.minor < kOldestCapability) {
    gpu.problem = fmt::format("{} has compute capability {}.{}, and the toolkit needs 7.5", properties.name,
                              properties.major, properties.minor);
  } else {
    gpu.usable = true;
    gpu.name = properties.name;
  }
  return gpu;
}

}  // namespace warpbook::runtime
