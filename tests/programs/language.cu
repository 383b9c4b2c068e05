// Calls, every kind of memory, and the math library.
#include <cuda_fp16.h>

#include <cmath>

#include "expect.cuh"

__constant__ int weights[4];
__device__ int primes[] = {2, 3, 5, 7};
__managed__ int managed_total;

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int twice(int x) { return 2 * x; }
__device__ int square(int x) { return x * x; }
__device__ int (*operations[])(int) = {twice, square, fibonacci};

__global__ void call_by_lane(int* out) { out[threadIdx.x] = operations[threadIdx.x % 3](threadIdx.x); }

struct Shape {
  __device__ virtual int sides() const = 0;
};
struct Triangle : Shape {
  __device__ int sides() const override { return 3; }
};
struct Polygon : Shape {
  int count;
  __device__ explicit Polygon(int n) : count(n) {}
  __device__ int sides() const override { return count; }
};

__global__ void allocate_shapes(int* out) {
  Shape* shape = threadIdx.x % 2 == 0 ? static_cast<Shape*>(new Triangle) : new Polygon(threadIdx.x);
  out[threadIdx.x] = shape->sides();
  free(shape);
}

__device__ __noinline__ int sum_of_four(const int* values) { return values[0] + values[1] + values[2] + values[3]; }

struct Quad {
  int values[4];
};

// Neighbouring lanes pass one function pointers into different kinds of memory.
__global__ void sum_anywhere(Quad by_value, int* out) {
  extern __shared__ int dynamic[];
  int local[4];
  for (int i = 0; i < 4; ++i) local[i] = 10 * i;
  if (threadIdx.x < 4) dynamic[threadIdx.x] = 100;
  __syncthreads();
  const int* const places[] = {local, dynamic, weights, primes, by_value.values};
  out[threadIdx.x] = sum_of_four(places[threadIdx.x]);
  atomicAdd(&managed_total, __syncthreads_count(threadIdx.x < 3));
}

__global__ void mathematics(float x, double* out) {
  out[0] = sinf(x * 1e6f);
  out[1] = powf(x, 2.5f);
  out[2] = exp(static_cast<double>(x));
  out[3] = cos(x * 1e12);
  out[4] = __half2float(__float2half(x) * __float2half(3.0f));
}

int main() {
  const Managed<int> out(32);
  call_by_lane<<<1, 15>>>(out);
  EXPECT(out.at(12) == 24 && out.at(13) == 169 && out.at(14) == 377);
  allocate_shapes<<<1, 8>>>(out);
  EXPECT(out.at(6) == 3 && out.at(7) == 7);

  const int host_weights[] = {1, 1, 1, 1};
  cudaMemcpyToSymbol(weights, host_weights, sizeof host_weights);
  sum_anywhere<<<1, 5, 4 * sizeof(int)>>>({{5, 6, 7, 8}}, out);
  EXPECT(out.at(0) == 60 && out.at(1) == 400 && out.at(2) == 4 && out.at(3) == 17 && out.at(4) == 26);
  EXPECT(managed_total == 5 * 3);

  const Managed<double> results(5);
  mathematics<<<1, 1>>>(1.5f, results);
  const double wanted[] = {std::sin(1.5e6), std::pow(1.5, 2.5), std::exp(1.5), std::cos(1.5e12), 4.5};
  for (int i = 0; i < 5; ++i) EXPECT(std::abs(results.at(i) - wanted[i]) < (i < 2 ? 1e-6 : 1e-14));
  std::puts("ok");
}
