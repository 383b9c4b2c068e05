// Add two vectors of any length on the GPU: c[i] = a[i] + b[i].
// Budget: 2 loads and 1 store for each element, and no memory left allocated.
#include "harness/lab.cuh"

constexpr int kBlock = 256;

__global__ void add(const float* a, const float* b, float* c, int n) {
  // begin: add-one-element
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];  // The last block may have more threads than there are elements left.
  // end: add-one-element
}

// a, b and c are in host memory, which a kernel cannot reach.
void vector_add(const float* a, const float* b, float* c, int n) {
  const size_t bytes = n * sizeof(float);
  float* device_a = nullptr;
  CUDA_CHECK(cudaMalloc(&device_a, bytes));
  CUDA_CHECK(cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice));

  // begin: launch-and-copy-back
  float* device_b = nullptr;
  CUDA_CHECK(cudaMalloc(&device_b, bytes));
  CUDA_CHECK(cudaMemcpy(device_b, b, bytes, cudaMemcpyHostToDevice));
  float* device_c = nullptr;
  CUDA_CHECK(cudaMalloc(&device_c, bytes));

  add<<<ceil_div(n, kBlock), kBlock>>>(device_a, device_b, device_c, n);
  CUDA_CHECK(cudaGetLastError());  // A launch has no return value, so its error is asked for.

  CUDA_CHECK(cudaMemcpy(c, device_c, bytes, cudaMemcpyDeviceToHost));  // This waits for the kernel.
  CUDA_CHECK(cudaFree(device_c));
  CUDA_CHECK(cudaFree(device_b));
  // end: launch-and-copy-back
  CUDA_CHECK(cudaFree(device_a));
}
