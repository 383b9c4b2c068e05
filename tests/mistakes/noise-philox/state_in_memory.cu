// The Philox states live in global memory.
// expect: no-state
#include <curand_kernel.h>

#include "harness/lab.cuh"

__global__ void philox_frame(curandStatePhilox4_32_10_t* states, uchar4* pixels, int count, unsigned long long seed,
                             unsigned frame) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    curand_init(seed, i, 4ULL * frame, &states[i]);
    const uint4 bits = curand4(&states[i]);
    pixels[i] = make_uchar4(bits.x >> 24, bits.y >> 24, bits.z >> 24, bits.w >> 24);
  }
}

void launch_philox_frame(uchar4* pixels, int count, unsigned long long seed, unsigned frame, int blocks, int threads) {
  curandStatePhilox4_32_10_t* states = nullptr;
  CUDA_CHECK(cudaMalloc(&states, count * sizeof *states));
  philox_frame<<<blocks, threads>>>(states, pixels, count, seed, frame);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaFree(states));
}
