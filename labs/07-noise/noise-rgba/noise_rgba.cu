// Fill a width x height image with RGBA noise. Pixel (x, y) has the index y * width + x, and its state is
// already set up. Its red, green, blue and alpha are the state's next four curand_uniform draws, in that order.
// Budget: each byte of a state is read and written at most once a frame, and a pixel is one store.
#include <curand_kernel.h>

#include "harness/lab.cuh"

// Splits the range of curand_uniform, which is (0, 1], into 256 equal parts, numbered 0 to 255.
__device__ unsigned char to_level(float draw) {
  // TODO: which part is the draw in? Mind both ends of the range.
  return 0;
}

__global__ void rgba_frame(curandState* states, uchar4* pixels, int width, int height) {
  // TODO: draw and store this thread's pixel, and leave its state ready for the next frame.
}

void launch_rgba_frame(curandState* states, uchar4* pixels, int width, int height) {
  const dim3 block(32, 8);
  const dim3 grid(ceil_div(width, block.x), ceil_div(height, block.y));
  rgba_frame<<<grid, block>>>(states, pixels, width, height);
  CUDA_CHECK(cudaGetLastError());
}
