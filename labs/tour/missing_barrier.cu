// The race that `./warpbook tour` catches.
// Try it yourself with `./warpbook run`, then mend it.

constexpr int kTile = 64;
constexpr int kPhases = 4;

// Every thread adds up the whole input, a tile at a time.
__global__ void sum_by_tiles(const float* in, float* sums) {
  __shared__ float tile[kTile];
  float sum = 0.0f;
  for (int phase = 0; phase < kPhases; ++phase) {
    tile[threadIdx.x] = in[phase * kTile + threadIdx.x];
    __syncthreads();
    for (int i = 0; i < kTile; ++i) sum += tile[i];
  }
  sums[threadIdx.x] = sum;
}

int main() {
  float ones[kPhases * kTile];
  for (float& one : ones) one = 1.0f;
  float* in = nullptr;
  float* sums = nullptr;
  cudaMalloc(&in, sizeof ones);
  cudaMalloc(&sums, kTile * sizeof(float));
  cudaMemcpy(in, ones, sizeof ones, cudaMemcpyHostToDevice);
  sum_by_tiles<<<1, kTile>>>(in, sums);
  cudaFree(in);
  cudaFree(sums);
}
