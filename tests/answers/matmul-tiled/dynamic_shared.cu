// Both tiles lie in dynamic shared memory, and their width is a run-time value.
#include "harness/lab.cuh"

__global__ void matmul_tiled(const float* a, const float* b, float* c, int m, int k, int n) {
  extern __shared__ float tiles[];
  const int width = blockDim.x;
  float* a_tile = tiles;
  float* b_tile = tiles + width * width;
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * width + y;
  const int col = blockIdx.x * width + x;

  float sum = 0.0f;
  for (int start = 0; start < k; start += width) {
    a_tile[y * width + x] = row < m && start + x < k ? a[row * k + start + x] : 0.0f;
    b_tile[y * width + x] = start + y < k && col < n ? b[(start + y) * n + col] : 0.0f;
    __syncthreads();
    for (int i = 0; i < width; ++i) sum += a_tile[y * width + i] * b_tile[i * width + x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

void launch_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  const int width = 16;
  const dim3 grid(ceil_div(n, width), ceil_div(m, width));
  matmul_tiled<<<grid, dim3(width, width), 2 * width * width * sizeof(float)>>>(a, b, c, m, k, n);
  CUDA_CHECK(cudaGetLastError());
}
