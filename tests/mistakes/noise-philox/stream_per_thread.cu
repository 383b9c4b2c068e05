// A thread keeps one stream for all its pixels.
// expect: launch-shape
#include <curand_kernel.h>

#include "harness/lab.cuh"

__global__ void philox_frame(uchar4* pixels, int count, unsigned long long seed, unsigned frame) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  curandStatePhilox4_32_10_t state;
  curand_init(seed, first, 4ULL * frame, &state);
  for (int i = first; i < count; i += gridDim.x * blockDim.x) {
    const uint4 bits = curand4(&state);
    pixels[i] = make_uchar4(bits.x >> 24, bits.y >> 24, bits.z >> 24, bits.w >> 24);
  }
}

void launch_philox_frame(uchar4* pixels, int count, unsigned long long seed, unsigned frame, int blocks, int threads) {
  philox_frame<<<blocks, threads>>>(pixels, count, seed, frame);
  CUDA_CHECK(cudaGetLastError());
}
