// The element type and the width of a tile are template parameters.
#include "harness/lab.cuh"

template <class T, int kTile>
__global__ void matmul_tiled(const T* a, const T* b, T* c, int m, int k, int n) {
  __shared__ T a_tile[kTile][kTile];
  __shared__ T b_tile[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * kTile + y;
  const int col = blockIdx.x * kTile + x;

  T sum = T{};
  for (int start = 0; start < k; start += kTile) {
    a_tile[y][x] = row < m && start + x < k ? a[row * k + start + x] : T{};
    b_tile[y][x] = start + y < k && col < n ? b[(start + y) * n + col] : T{};
    __syncthreads();
    for (int i = 0; i < kTile; ++i) sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

void launch_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  constexpr int kTile = 16;
  const dim3 grid(ceil_div(n, kTile), ceil_div(m, kTile));
  matmul_tiled<float, kTile><<<grid, dim3(kTile, kTile)>>>(a, b, c, m, k, n);
  CUDA_CHECK(cudaGetLastError());
}
