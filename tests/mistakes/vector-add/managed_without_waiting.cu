// The host reads managed memory while the kernel may still be running.
// expect: race
#include <algorithm>

#include "harness/lab.cuh"

__global__ void accumulate(float* sums, const float* terms, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sums[i] += terms[i];
}

void vector_add(const float* a, const float* b, float* c, int n) {
  float* both = nullptr;
  CUDA_CHECK(cudaMallocManaged(&both, 2 * n * sizeof(float)));
  std::copy_n(a, n, both);
  std::copy_n(b, n, both + n);
  accumulate<<<4, 128>>>(both, both + n, n);

  std::copy_n(both, n, c);  // fault
  CUDA_CHECK(cudaFree(both));
}
