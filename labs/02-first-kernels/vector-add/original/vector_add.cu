// Add two vectors of any length on the GPU: c[i] = a[i] + b[i].
// Budget: 2 loads and 1 store for each element, and no memory left allocated.
#include "harness/lab.cuh"

constexpr int kBlock = 256;

__global__ void add(const float* a, const float* b, float* c, int n) {
  // TODO: find this thread's index, and if it is inside the vectors, add one pair of elements.
}

// a, b and c are in host memory, which a kernel cannot reach.
void vector_add(const float* a, const float* b, float* c, int n) {
  const size_t bytes = n * sizeof(float);
  float* device_a = nullptr;
  CUDA_CHECK(cudaMalloc(&device_a, bytes));
  CUDA_CHECK(cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice));

  // TODO: put b on the device in the same way, and allocate room there for c.
  // TODO: launch add<<<blocks, kBlock>>>(...) with enough blocks for n threads.
  // TODO: copy the sums back to c, and free what you allocated.
  CUDA_CHECK(cudaFree(device_a));
}
