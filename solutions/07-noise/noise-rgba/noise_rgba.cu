// Fill a width x height image with RGBA noise. Pixel (x, y) has the index y * width + x, and its state is
// already set up. Its red, green, blue and alpha are the state's next four curand_uniform draws, in that order.
// Budget: each byte of a state is read and written at most once a frame, and a pixel is one store.
#include <curand_kernel.h>

#include "harness/lab.cuh"

// Splits the range of curand_uniform, which is (0, 1], into 256 equal parts, numbered 0 to 255.
__device__ unsigned char to_level(float draw) {
  // begin: level
  // Rounding up suits a range that has its upper end and lacks its lower: 1 gives 255, not 256.
  return static_cast<unsigned char>(ceilf(draw * 256.0f) - 1.0f);
  // end: level
}

__global__ void rgba_frame(curandState* states, uchar4* pixels, int width, int height) {
  // begin: pixel
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const int i = y * width + x;

  curandState state = states[i];  // A local copy stays in registers for all four draws.
  const unsigned char red = to_level(curand_uniform(&state));
  const unsigned char green = to_level(curand_uniform(&state));
  const unsigned char blue = to_level(curand_uniform(&state));
  const unsigned char alpha = to_level(curand_uniform(&state));
  pixels[i] = make_uchar4(red, green, blue, alpha);
  states[i] = state;
  // end: pixel
}

void launch_rgba_frame(curandState* states, uchar4* pixels, int width, int height) {
  const dim3 block(32, 8);
  const dim3 grid(ceil_div(width, block.x), ceil_div(height, block.y));
  rgba_frame<<<grid, block>>>(states, pixels, width, height);
  CUDA_CHECK(cudaGetLastError());
}
