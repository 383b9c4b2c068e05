// Requests and sectors of global accesses, by width, stride, offset and active lanes.
#pragma once

struct Particle {
  float x, y, z;
};

struct alignas(16) Record {
  float values[8];
};

extern "C" {

__global__ void global_bytes_strided(const char* in, char* out) { out[threadIdx.x * 33] = in[threadIdx.x * 3]; }

__global__ void global_shorts_offset(const short* in, short* out) { out[threadIdx.x * 5] = in[threadIdx.x + 15]; }

__global__ void global_doubles_offset(const double* in, double* out) { out[threadIdx.x * 3] = in[threadIdx.x + 1]; }

// The halves of the warp want the same sectors, which shows whether a wide request counts them twice.
__global__ void global_doubles_repeated(const double* in, double* out) {
  out[threadIdx.x % 16 * 2 + threadIdx.x / 16] = in[threadIdx.x % 16];
}

__global__ void global_float4_offset(const float4* in, float4* out) { out[threadIdx.x * 2] = in[threadIdx.x + 1]; }

__global__ void global_float4_repeated(const float4* in, float4* out) {
  out[threadIdx.x % 8 * 4 + threadIdx.x / 8] = in[threadIdx.x % 8];
}

__global__ void global_float4_broadcast(const float4* in, float4* out) { out[31 - threadIdx.x] = in[0]; }

__global__ void global_partial_warp(const float2* in, float2* out) { out[threadIdx.x] = in[threadIdx.x]; }

__global__ void global_struct_of_3(const Particle* in, Particle* out) { out[threadIdx.x] = in[threadIdx.x]; }

__global__ void global_struct_aligned(const Record* in, Record* out) { out[threadIdx.x] = in[threadIdx.x]; }

// Nothing is known of a global pointer's alignment, so these neighbours stay apart.
__global__ void global_adjacent_scalars(const float* __restrict__ in, float* __restrict__ out) {
  for (int i = 0; i < 4; ++i) out[4 * threadIdx.x + i] = in[4 * threadIdx.x + i];
}

}  // extern "C"
