// RGBA noise with no state in memory. Philox computes any part of any stream straight from its number.
// Pixel i of a frame uses `seed`, subsequence i and offset 4 * frame. One curand4 gives four words, and
// their top bytes are its red, green, blue and alpha.
// Budget: nothing is loaded, only pixels are stored, and the image is the same for any launch shape.
#include <curand_kernel.h>

#include "harness/lab.cuh"

__global__ void philox_frame(uchar4* pixels, int count, unsigned long long seed, unsigned frame) {
  // begin: pixels
  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
    // The stream belongs to the pixel, not to the thread, so it does not matter who computes it.
    curandStatePhilox4_32_10_t state;
    curand_init(seed, i, 4ull * frame, &state);
    const uint4 bits = curand4(&state);
    pixels[i] = make_uchar4(bits.x >> 24, bits.y >> 24, bits.z >> 24, bits.w >> 24);
  }
  // end: pixels
}

// The caller chooses the shape. It may have more threads than there are pixels, or far fewer.
void launch_philox_frame(uchar4* pixels, int count, unsigned long long seed, unsigned frame, int blocks, int threads) {
  philox_frame<<<blocks, threads>>>(pixels, count, seed, frame);
  CUDA_CHECK(cudaGetLastError());
}
