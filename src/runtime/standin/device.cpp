// What the simulated device says of itself. Sizes and rates are an H100's, as its driver reports them.
#include "simulator/device.hpp"

#include "runtime/standin/connection.hpp"

using namespace warpbook::runtime;
using namespace warpbook::runtime::standin;
namespace device = warpbook::simulator::device;

namespace {

cudaDeviceProp make_properties() {
  cudaDeviceProp p{};
  device::kName.copy(p.name, sizeof p.name - 1);
  p.major = device::kComputeMajor;
  p.minor = device::kComputeMinor;
  p.totalGlobalMem = device::kMemoryBytes;
  p.totalConstMem = device::kConstantBytes;
  p.multiProcessorCount = device::kMultiprocessors;
  p.warpSize = warpbook::simulator::kWarpSize;
  p.maxThreadsPerBlock = device::kMaxThreadsPerBlock;
  p.maxThreadsPerMultiProcessor = device::kMaxThreadsPerMultiprocessor;
  p.maxBlocksPerMultiProcessor = device::kMaxBlocksPerMultiprocessor;
  for (const auto& [limit, sides] :
       {std::pair{device::kMaxBlock, p.maxThreadsDim}, std::pair{device::kMaxGrid, p.maxGridSize}}) {
    sides[0] = static_cast<int>(limit.x);
    sides[1] = static_cast<int>(limit.y);
    sides[2] = static_cast<int>(limit.z);
  }
  p.regsPerBlock = p.regsPerMultiprocessor = device::kRegistersPerMultiprocessor;
  p.sharedMemPerBlock = device::kSharedBytesPerBlock;
  p.sharedMemPerBlockOptin = device::kSharedBytesPerBlockOptIn;
  p.sharedMemPerMultiprocessor = device::kSharedBytesPerMultiprocessor;
  p.reservedSharedMemPerBlock = device::kReservedSharedBytesPerBlock;
  p.memPitch = INT32_MAX;
  p.textureAlignment = 512;
  p.texturePitchAlignment = 32;
  p.memoryBusWidth = 5120;
  p.l2CacheSize = 50 << 20;
  p.asyncEngineCount = 3;
  p.canMapHostMemory = p.concurrentKernels = p.unifiedAddressing = p.managedMemory = p.concurrentManagedAccess = 1;
  p.cooperativeLaunch = p.streamPrioritiesSupported = p.globalL1CacheSupported = p.localL1CacheSupported = 1;
  p.computePreemptionSupported = p.memoryPoolsSupported = 1;
  return p;
}

/// 0, meaning "not supported", for every feature that is not listed.
std::size_t attribute_value(cudaDeviceAttr attribute) {
  const cudaDeviceProp p = make_properties();
  const auto of = [](auto value) { return static_cast<std::size_t>(value); };
  switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock: return of(p.maxThreadsPerBlock);
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY:
    case cudaDevAttrMaxBlockDimZ: return of(p.maxThreadsDim[attribute - cudaDevAttrMaxBlockDimX]);
    case cudaDevAttrMaxGridDimX:
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ: return of(p.maxGridSize[attribute - cudaDevAttrMaxGridDimX]);
    case cudaDevAttrMaxSharedMemoryPerBlock: return p.sharedMemPerBlock;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return p.sharedMemPerBlockOptin;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return p.sharedMemPerMultiprocessor;
    case cudaDevAttrReservedSharedMemoryPerBlock: return p.reservedSharedMemPerBlock;
    case cudaDevAttrTotalConstantMemory: return p.totalConstMem;
    case cudaDevAttrWarpSize: return of(p.warpSize);
    case cudaDevAttrMaxPitch: return p.memPitch;
    case cudaDevAttrTextureAlignment: return p.textureAlignment;
    case cudaDevAttrTexturePitchAlignment: return p.texturePitchAlignment;
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor: return of(p.regsPerBlock);
    case cudaDevAttrMultiProcessorCount: return of(p.multiProcessorCount);
    case cudaDevAttrMaxThreadsPerMultiProcessor: return of(p.maxThreadsPerMultiProcessor);
    case cudaDevAttrMaxBlocksPerMultiprocessor: return of(p.maxBlocksPerMultiProcessor);
    case cudaDevAttrComputeCapabilityMajor: return of(p.major);
    case cudaDevAttrComputeCapabilityMinor: return of(p.minor);
    case cudaDevAttrGlobalMemoryBusWidth: return of(p.memoryBusWidth);
    case cudaDevAttrL2CacheSize: return of(p.l2CacheSize);
    case cudaDevAttrAsyncEngineCount: return of(p.asyncEngineCount);
    case cudaDevAttrClockRate: return 1'980'000;
    case cudaDevAttrMemoryClockRate: return 2'619'000;
    case cudaDevAttrSingleToDoublePrecisionPerfRatio: return 2;
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrCooperativeLaunch:
    case cudaDevAttrStreamPrioritiesSupported:
    case cudaDevAttrGlobalL1CacheSupported:
    case cudaDevAttrLocalL1CacheSupported:
    case cudaDevAttrComputePreemptionSupported:
    case cudaDevAttrMemoryPoolsSupported: return 1;
    default: return 0;
  }
}

cudaError_t check_device(int index, Caller caller = {}) {
  return index == 0 ? cudaSuccess : refuse(cudaErrorInvalidDevice, "there is one device, number 0", caller);
}

template <class T>
cudaError_t give(T* target, T value) {
  *target = value;
  return cudaSuccess;
}

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) { return give(count, 1); }
cudaError_t cudaGetDevice(int* index) { return give(index, 0); }
cudaError_t cudaSetDevice(int index) { return check_device(index); }
cudaError_t cudaDriverGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaDeviceReset() { return ask(Call::reset).status; }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int index) {
  const cudaError_t status = check_device(index);
  return status != cudaSuccess ? status : give(properties, make_properties());
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int index) {
  const cudaError_t status = check_device(index);
  return status != cudaSuccess ? status : give(value, static_cast<int>(attribute_value(attribute)));
}

// Settings that change only how fast a GPU runs.
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }
cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) { return cudaSuccess; }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) { return cudaSuccess; }
cudaError_t cudaDeviceSetLimit(cudaLimit /*limit*/, std::size_t /*value*/) { return cudaSuccess; }

}  // extern "C"
