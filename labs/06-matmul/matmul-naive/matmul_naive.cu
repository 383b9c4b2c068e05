// C (m x n) = A (m x k) B (k x n), for any sizes. Rows are contiguous, and all three are on the device.
// Give each element of C a thread.
// Budget: memory comes in 32-byte pieces called sectors. When the 32 threads of a warp each load a word,
// they may touch 4 sectors on average, so neighbouring threads must read the same or neighbouring addresses.
#include "harness/lab.cuh"

constexpr int kSide = 16;  // Of a block.

__global__ void matmul_naive(const float* a, const float* b, float* c, int m, int k, int n) {
  // TODO: find this thread's row and column, and if they are inside C, compute that element.
}

void launch_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  const dim3 grid(ceil_div(n, kSide), ceil_div(m, kSide));
  matmul_naive<<<grid, dim3(kSide, kSide)>>>(a, b, c, m, k, n);
  CUDA_CHECK(cudaGetLastError());
}
