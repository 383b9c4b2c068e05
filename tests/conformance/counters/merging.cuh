// Scalar shared accesses that ptxas may merge into wider ones. Lanes are a few elements apart, so that scalar
// accesses conflict where a merged one would not, and the conflicts tell which was made.
#pragma once

constexpr int kSlots = 256;

// One element at a time and without conflicts, so that it adds nothing to the conflicts counted.
template <class T, class Slot>
__device__ void fill(Slot* slots, const T* in, int count = kSlots) {
#pragma unroll 1
  for (int i = threadIdx.x; i < count; i += 32) slots[i] = in[i];
  __syncthreads();
}

template <int kCount, class T>
__device__ auto sum_of(const T* first) {
  auto sum = +first[0];
#pragma unroll
  for (int i = 1; i < kCount; ++i) sum += first[i];
  return sum;
}

template <int kCount, class T>
__device__ void sum_neighbours(const T* in, T* out, int first) {
  __shared__ T slots[kSlots];
  fill(slots, in);
  out[threadIdx.x] = sum_of<kCount>(slots + first);
}

// One block computes a tile of the product of `in` with itself.
template <int kTile, int kPitch>
__device__ void multiply_tiled(const float* in, float* out, int n) {
  __shared__ float a[kTile][kPitch], b[kTile][kPitch];
  const int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int start = 0; start < n; start += kTile) {
    a[y][x] = in[y * n + start + x];
    b[y][x] = in[(start + y) * n + x];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  out[y * n + x] = sum;
}

extern "C" {

__global__ void merge_2(const float* in, float* out) { sum_neighbours<2>(in, out, 2 * threadIdx.x); }
__global__ void merge_3(const float* in, float* out) { sum_neighbours<3>(in, out, 4 * threadIdx.x); }
__global__ void merge_4_offset_1(const float* in, float* out) { sum_neighbours<4>(in, out, 4 * threadIdx.x + 1); }
__global__ void merge_4_stride_6(const float* in, float* out) { sum_neighbours<4>(in, out, 6 * threadIdx.x); }
__global__ void merge_doubles(const double* in, double* out) { sum_neighbours<2>(in, out, 2 * threadIdx.x); }
__global__ void merge_bytes(const char* in, char* out) { sum_neighbours<8>(in, out, 8 * threadIdx.x); }

__global__ void merge_unknown_stride(const float* in, float* out, int stride) {
  sum_neighbours<4>(in, out, stride * threadIdx.x);
}

__global__ void merge_with_gap(const float* in, float* out) {
  __shared__ float slots[kSlots];
  fill(slots, in);
  out[threadIdx.x] = slots[4 * threadIdx.x] + slots[4 * threadIdx.x + 3];
}

__global__ void merge_after_odd_array(const float* in, float* out) {
  __shared__ float odd[33], slots[kSlots];
  fill(odd, in, 33);
  fill(slots, in);
  out[threadIdx.x] = odd[threadIdx.x] + sum_of<4>(slots + 4 * threadIdx.x);
}

__global__ void merge_dynamic(const float* in, float* out) {
  __shared__ float odd[33];
  extern __shared__ float dynamic[];
  fill(odd, in, 33);
  fill(dynamic, in);
  out[threadIdx.x] = odd[threadIdx.x] + sum_of<4>(dynamic + 4 * threadIdx.x);
}

__global__ void merge_volatile(const float* in, float* out) {
  __shared__ volatile float slots[kSlots];
  fill(slots, in);
  out[threadIdx.x] = sum_of<4>(slots + 4 * threadIdx.x);
}

__global__ void merge_around_shared_store(const float* in, float* out, int spare) {
  __shared__ float slots[kSlots];
  fill(slots, in);
  const float first = slots[4 * threadIdx.x];
  slots[spare + threadIdx.x] = first;
  out[threadIdx.x] = first + sum_of<3>(slots + 4 * threadIdx.x + 1);
}

__global__ void merge_around_global_store(const float* in, float* out) {
  __shared__ float slots[kSlots];
  fill(slots, in);
  for (int i = 0; i < 4; ++i) out[i * 32 + threadIdx.x] = slots[4 * threadIdx.x + i];
}

__global__ void merge_4_stores(const float* in, float* out) {
  __shared__ float slots[kSlots];
  for (int i = 0; i < 4; ++i) slots[4 * threadIdx.x + i] = in[i * 32 + threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = slots[threadIdx.x];
}

__global__ void merge_3_stores(const float* in, float* out) {
  __shared__ float slots[kSlots];
  for (int i = 0; i < 3; ++i) slots[4 * threadIdx.x + i] = in[i * 32 + threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = slots[threadIdx.x / 4 * 4];
}

__global__ void matmul_tile_16(const float* in, float* out, int n) { multiply_tiled<16, 16>(in, out, n); }
__global__ void matmul_tile_17(const float* in, float* out, int n) { multiply_tiled<16, 17>(in, out, n); }
__global__ void matmul_tile_32(const float* in, float* out, int n) { multiply_tiled<32, 32>(in, out, n); }
__global__ void matmul_tile_33(const float* in, float* out, int n) { multiply_tiled<32, 33>(in, out, n); }

// 16 x 2 threads, each with 4 x 4 results, compute 8 rows of 64.
__global__ void matmul_register_tile(const float* in, float* out, int n) {
  __shared__ float a[8][8], b[8][64];
  const int x = threadIdx.x, y = threadIdx.y, lane = y * 16 + x;
  float sums[4][4] = {};
  for (int start = 0; start < n; start += 8) {
    for (int i = 0; i < 2; ++i) a[i * 4 + lane / 8][lane % 8] = in[(i * 4 + lane / 8) * n + start + lane % 8];
    for (int i = 0; i < 16; ++i) b[i / 2][i % 2 * 32 + lane] = in[(start + i / 2) * n + i % 2 * 32 + lane];
    __syncthreads();
    for (int k = 0; k < 8; ++k) {
      for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j) sums[i][j] += a[y * 4 + i][k] * b[k][x * 4 + j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) out[(y * 4 + i) * n + x * 4 + j] = sums[i][j];
  }
}

}  // extern "C"
