// Lanes that part and meet again. An access that they make together is one request, so the counts show where
// the hardware reconverges. The input is all zero. Loops are not unrolled, so an access is one instruction.
#pragma once

__device__ __noinline__ int sum_of_rows(const int* in, unsigned rows) {
  int sum = 0;
#pragma unroll 1
  for (unsigned row = 0; row < rows; ++row) {
    sum += in[row * 32 + threadIdx.x];
    if (sum + row == threadIdx.x / 8) return -1;
  }
  return sum + in[512 + threadIdx.x];
}

extern "C" {

__global__ void diverge_trip_counts(const int* in, int* out) {
  int sum = 0;
#pragma unroll 1
  for (unsigned i = 0; i < threadIdx.x % 5; ++i) sum += in[i * 32 + threadIdx.x];
  out[threadIdx.x] = sum;
}

// The exception: here the compiler unrolls as it likes, and lanes take different remainders.
__global__ void diverge_unrolled(const int* in, int* out) {
  int sum = 0;
  for (int i = 0; i < int(threadIdx.x); ++i) sum += in[i * 32 + threadIdx.x];
  out[threadIdx.x] = sum;
}

__global__ void diverge_break(const int* in, int* out, int rows) {
#pragma unroll 1
  for (int i = 0; i < rows; ++i) {
    if (in[i * 32 + threadIdx.x] + i == threadIdx.x % 8) {
      out[1024 + threadIdx.x] = i;
      break;
    }
    out[i * 32 + threadIdx.x] = i;
  }
  out[2048 + threadIdx.x] = in[2048 + threadIdx.x];
}

__global__ void diverge_continue(const int* in, int* out, int rows) {
#pragma unroll 1
  for (int i = 0; i < rows; ++i) {
    if ((in[i * 32 + threadIdx.x] + i + threadIdx.x) % 3 == 0) continue;
    out[i * 32 + threadIdx.x] = in[1024 + i * 32 + threadIdx.x];
  }
  out[2048 + threadIdx.x] = rows;
}

__global__ void diverge_return_in_loop(const int* in, int* out, int rows) {
#pragma unroll 1
  for (int i = 0; i < rows; ++i) {
    if (in[i * 32 + threadIdx.x] + i == threadIdx.x % 8) {
      out[1024 + threadIdx.x] = i;
      return;
    }
  }
  out[2048 + threadIdx.x] = in[2048 + threadIdx.x];
}

// With a way out of the branch, the last line no longer post-dominates it.
__global__ void diverge_return_in_branch(const int* in, int* out) {
  if (threadIdx.x % 2 == 0) {
    if (in[threadIdx.x] + threadIdx.x % 8 == 0) return;
#pragma unroll 1
    for (unsigned i = 0; i < threadIdx.x % 3; ++i) out[i * 32 + threadIdx.x] = i;
  }
  out[1024 + threadIdx.x] = in[1024 + threadIdx.x];
}

__global__ void diverge_nested_ifs(const int* in, int* out) {
  const unsigned lane = threadIdx.x;
  if (lane % 2 == 0) {
    if (in[lane] + lane < 16) {
      out[32 + lane] = in[32 + lane] / (lane + 1);
    } else {
      out[64 + lane] = in[64 + lane];
      out[96 + lane] = 1;
    }
    out[128 + lane] = in[128 + lane];
    out[160 + lane] = 2;
  } else if (lane % 3 == 0) {
    out[192 + lane] = 3;
  }
  out[224 + lane] = in[224 + lane];
}

__global__ void diverge_nested_loops(const int* in, int* out) {
#pragma unroll 1
  for (unsigned i = 0; i <= threadIdx.x / 8; ++i) {
    int sum = 0;
#pragma unroll 1
    for (unsigned j = 0; j < (threadIdx.x + i) % 4; ++j) sum += in[(i * 4 + j) * 32 + threadIdx.x];
    out[i * 32 + threadIdx.x] = sum;
  }
}

// The branch is reached by two paths, one for each half of the condition.
__global__ void diverge_short_circuit(const int* in, int* out) {
  if (threadIdx.x < 8 || in[threadIdx.x] + threadIdx.x % 2 == 0) out[threadIdx.x] = in[32 + threadIdx.x];
  out[64 + threadIdx.x] = 1;
}

__global__ void diverge_call(const int* in, int* out) {
  const int sum = sum_of_rows(in, threadIdx.x % 4);
  out[threadIdx.x] = sum + in[1024 + threadIdx.x];
}

__global__ void diverge_two_call_sites(const int* in, int* out) {
  if (threadIdx.x % 2 == 0) {
    out[threadIdx.x] = sum_of_rows(in, 2);
    out[32 + threadIdx.x] = 1;
  } else {
    out[64 + threadIdx.x] = 3 * sum_of_rows(in + 32, 3);
  }
  out[96 + threadIdx.x] = in[1024 + threadIdx.x];
}

}  // extern "C"
