// Each thread computes four rows, and keeps its prefetched cells in arrays.
#include "harness/lab.cuh"

constexpr int kTile = 32;
constexpr int kRows = 4;  // For each thread.

// An element of a rows x cols matrix, or 0 outside it.
__device__ float element(const float* matrix, int rows, int cols, int row, int col) {
  return row < rows && col < cols ? matrix[row * cols + col] : 0.0f;
}

__global__ void matmul_prefetch(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ float a_tile[kTile][kTile];
  __shared__ float b_tile[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y * kRows;
  const int row = blockIdx.y * kTile + y;
  const int col = blockIdx.x * kTile + x;

  float sums[kRows] = {}, next_a[kRows], next_b[kRows];
  const auto fetch = [&](int start) {
    for (int r = 0; r < kRows; ++r) {
      next_a[r] = element(a, m, k, row + r, start + x);
      next_b[r] = element(b, k, n, start + y + r, col);
    }
  };
  fetch(0);
  for (int start = 0; start < k; start += kTile) {
    for (int r = 0; r < kRows; ++r) {
      a_tile[y + r][x] = next_a[r];
      b_tile[y + r][x] = next_b[r];
    }
    __syncthreads();
    fetch(start + kTile);
    for (int i = 0; i < kTile; ++i) {
      const float from_b = b_tile[i][x];
      for (int r = 0; r < kRows; ++r) sums[r] += a_tile[y + r][i] * from_b;
    }
    __syncthreads();
  }
  for (int r = 0; r < kRows; ++r) {
    if (row + r < m && col < n) c[(row + r) * n + col] = sums[r];
  }
}

void launch_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  const dim3 grid(ceil_div(n, kTile), ceil_div(m, kTile));
  matmul_prefetch<<<grid, dim3(kTile, kTile / kRows)>>>(a, b, c, m, k, n);
  CUDA_CHECK(cudaGetLastError());
}
