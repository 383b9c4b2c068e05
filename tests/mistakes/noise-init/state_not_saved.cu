// The draw changes a copy of the state, which is then dropped.
// expect: repeated-frame
#include <curand_kernel.h>

#include "harness/lab.cuh"

constexpr int kBlock = 256;

__global__ void setup_subsequences(curandState* states, int count, unsigned long long seed) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) curand_init(seed, i, 0, &states[i]);
}

__global__ void setup_seeds(curandState* states, int count, unsigned long long seed) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) curand_init((seed << 20) + i, 0, 0, &states[i]);
}

__global__ void draw_frame(curandState* states, float* frame, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  curandState state = states[i];
  frame[i] = curand_uniform(&state);
}

void launch_setup_subsequences(curandState* states, int count, unsigned long long seed) {
  setup_subsequences<<<ceil_div(count, kBlock), kBlock>>>(states, count, seed);
  CUDA_CHECK(cudaGetLastError());
}

void launch_setup_seeds(curandState* states, int count, unsigned long long seed) {
  setup_seeds<<<ceil_div(count, kBlock), kBlock>>>(states, count, seed);
  CUDA_CHECK(cudaGetLastError());
}

void launch_frame(curandState* states, float* frame, int count) {
  draw_frame<<<ceil_div(count, kBlock), kBlock>>>(states, frame, count);
  CUDA_CHECK(cudaGetLastError());
}
