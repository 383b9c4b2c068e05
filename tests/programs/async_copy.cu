// An asynchronous copy to shared memory has arrived after its wait, and not before.
#include <cuda_pipeline.h>

#include "expect.cuh"

constexpr int kThreads = 64;

__global__ void copy_in_two_groups(const int4* in, int* out) {
  __shared__ int4 first[kThreads], second[kThreads];
  const int t = threadIdx.x;
  __pipeline_memcpy_async(&first[t], &in[t], sizeof(int4));
  __pipeline_commit();
  __pipeline_memcpy_async(&second[t], &in[t], sizeof(int4), 8);  // The last 8 bytes are zeros.
  __pipeline_commit();
  __pipeline_wait_prior(1);
  __syncthreads();
  out[t] = first[kThreads - 1 - t].w;
  __pipeline_wait_prior(0);
  out[kThreads + t] = second[t].y + second[t].z;
}

__global__ void read_without_waiting(const int* in, int* out) {
  __shared__ int tile[kThreads];
  tile[threadIdx.x] = 0;
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(int));
  __pipeline_commit();
  __syncthreads();
  out[threadIdx.x] = 2 * tile[kThreads - 1 - threadIdx.x];  // finding: uninitialized
}

int main() {
  const Managed<int4> in(kThreads);
  const Managed<int> out(2 * kThreads);
  for (int i = 0; i < kThreads; ++i) in.at(i) = {i, 10 * i, 100 * i, 1000 * i};
  copy_in_two_groups<<<1, kThreads>>>(in, out);
  EXPECT(out.at(0) == 1000 * (kThreads - 1) && out.at(kThreads + 3) == 30);
  read_without_waiting<<<1, kThreads>>>(&in.at(0).x, out);
  cudaDeviceSynchronize();
  std::puts("ok");
}
