// A flat grid, levels that round down and are clamped, and a pixel packed into one word.
#include <curand_kernel.h>

#include "harness/lab.cuh"

__global__ void fill(curandState* states, unsigned* words, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  curandState state = states[i];
  unsigned word = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    word |= min(static_cast<unsigned>(curand_uniform(&state) * 256.0f), 255U) << shift;
  }
  words[i] = word;
  states[i] = state;
}

void launch_rgba_frame(curandState* states, uchar4* pixels, int width, int height) {
  fill<<<ceil_div(width * height, 128), 128>>>(states, reinterpret_cast<unsigned*>(pixels), width * height);
  CUDA_CHECK(cudaGetLastError());
}
