// The next tile travels by asynchronous copies, not through registers.
#include <cuda_pipeline.h>

#include "harness/lab.cuh"

constexpr int kTile = 16;

// An element of a rows x cols matrix, or 0 outside it.
__device__ float element(const float* matrix, int rows, int cols, int row, int col) {
  return row < rows && col < cols ? matrix[row * cols + col] : 0.0f;
}

__global__ void matmul_prefetch(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ float a_tile[2][kTile][kTile];
  __shared__ float b_tile[2][kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * kTile + y;
  const int col = blockIdx.x * kTile + x;

  float sum = 0.0f;
  auto get = [&](int s, int w) {
    if (row < m && s + x < k)
      __pipeline_memcpy_async(&a_tile[w][y][x], a + row * k + s + x, 4);
    else
      a_tile[w][y][x] = 0;
    if (col < n && s + y < k)
      __pipeline_memcpy_async(&b_tile[w][y][x], b + (s + y) * n + col, 4);
    else
      b_tile[w][y][x] = 0;
    __pipeline_commit();
  };
  get(0, 0);
  for (int start = 0; start < k; start += kTile) {
    int now = start / kTile % 2;
    __pipeline_wait_prior(0);
    __syncthreads();
    get(start + kTile, 1 - now);
    for (int i = 0; i < kTile; ++i) sum += a_tile[now][y][i] * b_tile[now][i][x];
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

void launch_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  const dim3 grid(ceil_div(n, kTile), ceil_div(m, kTile));
  matmul_prefetch<<<grid, dim3(kTile, kTile)>>>(a, b, c, m, k, n);
  CUDA_CHECK(cudaGetLastError());
}
