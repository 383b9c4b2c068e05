#include "harness/driver.hpp"

#include <vector_types.h>

void launch_philox_frame(uchar4* pixels, int count, unsigned long long seed, unsigned frame, int blocks, int threads);

void warpbook::harness::drive(const Arguments& arguments) {
  const int count = arguments.size("width") * arguments.size("height");
  const auto frame = static_cast<unsigned>(arguments.size("frame"));
  const auto draw = [&](const char* step, int image, unsigned number, int blocks, int threads) {
    uchar4* pixels = arguments.pointer<uchar4>("pixels") + std::ptrdiff_t{image} * count;
    arguments.step(step, [&] { launch_philox_frame(pixels, count, arguments.seed(), number, blocks, threads); });
  };
  constexpr int kThreads = 256;
  const int enough_blocks = (count + kThreads - 1) / kThreads;
  draw("frame", 0, frame, enough_blocks, kThreads);
  draw("frame", 1, frame + 1, enough_blocks, kThreads);
  draw("few_threads", 2, frame, 3, 96);
}
