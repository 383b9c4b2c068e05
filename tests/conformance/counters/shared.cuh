// Bank conflicts of one shared access of each width, made by one warp.
#pragma once

constexpr int kIdle = -1;

// Fills an array without conflicts, then has each lane load the element it names.
template <class T>
__device__ void load_at(const T* in, T* out, int index) {
  __shared__ T slots[1024];
#pragma unroll 1
  for (int i = threadIdx.x; i < 1024; i += 32) slots[i] = in[i];
  __syncthreads();
  if (index != kIdle) out[threadIdx.x] = slots[index];
}

// Has each lane store to the element it names and load it back. No two lanes may name the same one.
template <class T>
__device__ void store_and_load_at(const T* in, T* out, int index) {
  __shared__ T slots[1024];
  if (index != kIdle) slots[index] = in[threadIdx.x];
  __syncthreads();
  if (index != kIdle) out[threadIdx.x] = slots[index];
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define SHARED_KERNEL(name, access, T, index)            \
  extern "C" __global__ void name(const T* in, T* out) { \
    const int lane = threadIdx.x;                        \
    access(in, out, index);                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

SHARED_KERNEL(shared_1_same_words, store_and_load_at, char, lane)
SHARED_KERNEL(shared_1_stride_32, store_and_load_at, char, lane * 32)
SHARED_KERNEL(shared_2_two_rows, store_and_load_at, short, lane / 2 + lane % 2 * 64)
SHARED_KERNEL(shared_4_stride_12, store_and_load_at, float, lane * 12)
SHARED_KERNEL(shared_4_across_halves, store_and_load_at, float, lane % 16 + lane / 16 * 32)
SHARED_KERNEL(shared_4_broadcasts_in_one_bank, load_at, float, lane % 3 * 32)

SHARED_KERNEL(shared_8_stride_2, store_and_load_at, double, lane * 2)
SHARED_KERNEL(shared_8_within_halves, store_and_load_at, double, lane % 8 + lane / 8 % 2 * 16 + lane / 16 * 8)
SHARED_KERNEL(shared_8_half_active, store_and_load_at, double, lane < 16 ? lane * 2 : kIdle)
SHARED_KERNEL(shared_8_even_lanes, store_and_load_at, double, lane % 2 == 0 ? lane : kIdle)
SHARED_KERNEL(shared_8_broadcast, load_at, double, lane / 32)
SHARED_KERNEL(shared_8_pairs, load_at, double, lane / 2)
SHARED_KERNEL(shared_8_pairs_across_halves, load_at, double, lane / 2 * 2)
SHARED_KERNEL(shared_8_pairs_two_apart, load_at, double, lane % 2 * 16 + lane / 4)
SHARED_KERNEL(shared_8_halves_alike, load_at, double, lane % 16)

SHARED_KERNEL(shared_16_stride_2, store_and_load_at, float4, lane * 2)
SHARED_KERNEL(shared_16_within_quarters, store_and_load_at, float4, lane % 8 * 4 + lane / 8)
SHARED_KERNEL(shared_16_quarter_active, store_and_load_at, float4, lane < 8 ? lane * 2 : kIdle)
SHARED_KERNEL(shared_16_half_active, store_and_load_at, float4, lane < 16 ? lane * 4 : kIdle)
SHARED_KERNEL(shared_16_broadcast, load_at, float4, lane / 32)
SHARED_KERNEL(shared_16_pairs, load_at, float4, lane / 2)
SHARED_KERNEL(shared_16_pairs_across_quarters, load_at, float4, lane / 2 * 2)
SHARED_KERNEL(shared_16_one_for_each_quarter, load_at, float4, lane / 8 * 8)
SHARED_KERNEL(shared_16_quarters_alike, load_at, float4, lane % 8)
