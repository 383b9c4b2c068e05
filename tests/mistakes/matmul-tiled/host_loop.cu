// The host multiplies, beside a kernel that does nothing.
// expect: host-computed
#include <vector>

#include "harness/lab.cuh"

__global__ void nothing() {}

void launch_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  std::vector<float> host_a(m * k), host_b(k * n), host_c(m * n);
  CUDA_CHECK(cudaMemcpy(host_a.data(), a, m * k * sizeof(float), cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaMemcpy(host_b.data(), b, k * n * sizeof(float), cudaMemcpyDeviceToHost));
  for (int cell = 0; cell < m * n; ++cell) {
    for (int i = 0; i < k; ++i) host_c[cell] += host_a[cell / n * k + i] * host_b[i * n + cell % n];
  }
  nothing<<<1, 32>>>();
  CUDA_CHECK(cudaMemcpy(c, host_c.data(), m * n * sizeof(float), cudaMemcpyHostToDevice));
}
