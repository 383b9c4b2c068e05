// One warp computes the whole product.
// expect: threads
#include "harness/lab.cuh"

constexpr int kSide = 16;  // Of a block.

__global__ void matmul_naive(const float* a, const float* b, float* c, int m, int k, int n) {
  for (int q = threadIdx.x; q < m * n; q += 32) {
    float s = 0;
    for (int i = 0; i < k; ++i) s += a[q / n * k + i] * b[i * n + q % n];
    c[q] = s;
  }
}

void launch_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  const dim3 grid(ceil_div(n, kSide), ceil_div(m, kSide));
  matmul_naive<<<1, 32>>>(a, b, c, m, k, n);
  CUDA_CHECK(cudaGetLastError());
}
