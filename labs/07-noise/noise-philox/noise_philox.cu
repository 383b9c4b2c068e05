// RGBA noise with no state in memory. Philox computes any part of any stream straight from its number.
// Pixel i of a frame uses `seed`, subsequence i and offset 4 * frame. One curand4 gives four words, and
// their top bytes are its red, green, blue and alpha.
// Budget: nothing is loaded, only pixels are stored, and the image is the same for any launch shape.
#include <curand_kernel.h>

#include "harness/lab.cuh"

__global__ void philox_frame(uchar4* pixels, int count, unsigned long long seed, unsigned frame) {
  // TODO: compute every pixel that falls to this thread, with a local curandStatePhilox4_32_10_t.
}

// The caller chooses the shape. It may have more threads than there are pixels, or far fewer.
void launch_philox_frame(uchar4* pixels, int count, unsigned long long seed, unsigned frame, int blocks, int threads) {
  philox_frame<<<blocks, threads>>>(pixels, count, seed, frame);
  CUDA_CHECK(cudaGetLastError());
}
