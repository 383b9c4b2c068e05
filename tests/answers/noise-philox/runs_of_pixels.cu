// Each thread takes one run of neighbouring pixels, and draws their words one at a time.
#include <curand_kernel.h>

#include "harness/lab.cuh"

__global__ void philox_frame(uchar4* pixels, int count, unsigned long long seed, unsigned frame) {
  const int run = ceil_div(count, gridDim.x * blockDim.x);
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * run;
  for (int i = first; i < min(first + run, count); ++i) {
    curandStatePhilox4_32_10_t state;
    curand_init(seed, i, 4ULL * frame, &state);
    uchar4 pixel;
    pixel.x = curand(&state) >> 24;
    pixel.y = curand(&state) >> 24;
    pixel.z = curand(&state) >> 24;
    pixel.w = curand(&state) >> 24;
    pixels[i] = pixel;
  }
}

void launch_philox_frame(uchar4* pixels, int count, unsigned long long seed, unsigned frame, int blocks, int threads) {
  philox_frame<<<blocks, threads>>>(pixels, count, seed, frame);
  CUDA_CHECK(cudaGetLastError());
}
