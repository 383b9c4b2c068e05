// Every level is 0, which is no fault of the streams.
// expect: wrong-output
#include <curand_kernel.h>

#include "harness/lab.cuh"

__device__ unsigned char to_level(float draw) { return 0; }

__global__ void rgba_frame(curandState* states, uchar4* pixels, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const int i = y * width + x;
  curandState state = states[i];
  const unsigned char red = to_level(curand_uniform(&state));
  const unsigned char green = to_level(curand_uniform(&state));
  const unsigned char blue = to_level(curand_uniform(&state));
  const unsigned char alpha = to_level(curand_uniform(&state));
  pixels[i] = make_uchar4(red, green, blue, alpha);
  states[i] = state;
}

void launch_rgba_frame(curandState* states, uchar4* pixels, int width, int height) {
  const dim3 block(32, 8);
  const dim3 grid(ceil_div(width, block.x), ceil_div(height, block.y));
  rgba_frame<<<grid, block>>>(states, pixels, width, height);
  CUDA_CHECK(cudaGetLastError());
}
