// The two helpers that lab code may use. No answer needs them: they only save typing.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstdlib>

/// Ends the program, with the place and CUDA's own words, if a runtime call fails.
#define CUDA_CHECK(call)                                                                                         \
  do {                                                                                                           \
    const cudaError_t cuda_check_status = (call);                                                                \
    if (cuda_check_status != cudaSuccess) {                                                                      \
      std::fprintf(stderr, "%s:%d: %s: %s\n", __FILE__, __LINE__, #call, cudaGetErrorString(cuda_check_status)); \
      std::exit(EXIT_FAILURE);                                                                                   \
    }                                                                                                            \
  } while (false)

/// How many groups of `size` it takes to hold `count` things.
__host__ __device__ constexpr int ceil_div(int count, int size) { return (count + size - 1) / size; }
