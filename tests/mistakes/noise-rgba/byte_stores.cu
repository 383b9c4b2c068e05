// Each channel is stored on its own.
// expect: pixel-stores
#include <curand_kernel.h>

#include "harness/lab.cuh"

__device__ unsigned char to_level(float draw) { return static_cast<unsigned char>(ceilf(draw * 256.0f) - 1.0f); }

__global__ void rgba_frame(curandState* states, uchar4* pixels, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const int i = y * width + x;
  curandState state = states[i];
  unsigned char* channels = reinterpret_cast<unsigned char*>(pixels) + 4 * i;
  for (int channel = 0; channel < 4; ++channel) channels[channel] = to_level(curand_uniform(&state));
  states[i] = state;
}

void launch_rgba_frame(curandState* states, uchar4* pixels, int width, int height) {
  const dim3 block(32, 8);
  const dim3 grid(ceil_div(width, block.x), ceil_div(height, block.y));
  rgba_frame<<<grid, block>>>(states, pixels, width, height);
  CUDA_CHECK(cudaGetLastError());
}
