// Give each pixel a cuRAND generator of its own, in two ways, and draw frames of noise from them.
// curand_init(seed, subsequence, offset, &state) picks a stream and a place in it.
// Budget: the set-up happens once. A frame loads its state, draws once, and keeps the state for the next.
#include <curand_kernel.h>

#include "harness/lab.cuh"

constexpr int kBlock = 256;

// State i gets `seed`, subsequence i and offset 0. Subsequences lie 2^67 draws apart, so they never
// overlap, but skipping that far takes thousands of instructions.
__global__ void setup_subsequences(curandState* states, int count, unsigned long long seed) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  // begin: subsequences
  if (i < count) curand_init(seed, i, 0, &states[i]);
  // end: subsequences
}

// State i gets the seed (seed << 20) + i, subsequence 0 and offset 0. There is nothing to skip, but
// cuRAND makes no promise that the streams of different seeds are unrelated.
__global__ void setup_seeds(curandState* states, int count, unsigned long long seed) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  // begin: seeds
  if (i < count) curand_init((seed << 20) + i, 0, 0, &states[i]);
  // end: seeds
}

// frame[i] is the next curand_uniform of states[i].
__global__ void draw_frame(curandState* states, float* frame, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  // begin: draw
  if (i >= count) return;
  curandState state = states[i];
  frame[i] = curand_uniform(&state);
  states[i] = state;  // Or the next frame would be this one again.
  // end: draw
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
