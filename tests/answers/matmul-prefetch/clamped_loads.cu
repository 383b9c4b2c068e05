// Every load happens, at a clamped index, and a value from outside is then replaced by 0.
#include "harness/lab.cuh"

constexpr int kTile = 16;

// An element of a rows x cols matrix, or the nearest one to a place outside it.
__device__ float element(const float* matrix, int rows, int cols, int row, int col) {
  return matrix[min(row, rows - 1) * cols + min(col, cols - 1)];
}

__global__ void matmul_prefetch(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ float a_tile[kTile][kTile];
  __shared__ float b_tile[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * kTile + y;
  const int col = blockIdx.x * kTile + x;

  float sum = 0.0f;
  float next_a = element(a, m, k, row, x);
  float next_b = element(b, k, n, y, col);
  for (int start = 0; start < k; start += kTile) {
    a_tile[y][x] = start + x < k ? next_a : 0.0f;
    b_tile[y][x] = start + y < k ? next_b : 0.0f;
    __syncthreads();
    next_a = element(a, m, k, row, start + kTile + x);
    next_b = element(b, k, n, start + kTile + y, col);
    for (int i = 0; i < kTile; ++i) sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

void launch_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  const dim3 grid(ceil_div(n, kTile), ceil_div(m, kTile));
  matmul_prefetch<<<grid, dim3(kTile, kTile)>>>(a, b, c, m, k, n);
  CUDA_CHECK(cudaGetLastError());
}
