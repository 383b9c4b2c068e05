// A one-dimensional grid, and a sum in double that runs backwards.
#include "harness/lab.cuh"

__global__ void multiply(const float* a, const float* b, float* c, int m, int k, int n) {
  const int cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell >= m * n) return;
  double sum = 0.0;
  for (int i = k - 1; i >= 0; --i) sum += static_cast<double>(a[cell / n * k + i]) * b[i * n + cell % n];
  c[cell] = static_cast<float>(sum);
}

void launch_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  multiply<<<ceil_div(m * n, 128), 128>>>(a, b, c, m, k, n);
  CUDA_CHECK(cudaGetLastError());
}
