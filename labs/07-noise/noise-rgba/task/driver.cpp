#include "harness/driver.hpp"

#include <vector_types.h>

struct curandStateXORWOW;

void launch_rgba_frame(curandStateXORWOW* states, uchar4* pixels, int width, int height);

void warpbook::harness::drive(const Arguments& arguments) {
  const int width = arguments.size("width");
  const int height = arguments.size("height");
  auto* first = arguments.pointer<uchar4>("pixels");
  for (uchar4* pixels : {first, first + std::ptrdiff_t{width} * height}) {
    arguments.step("frame",
                   [&] { launch_rgba_frame(arguments.pointer<curandStateXORWOW>("states"), pixels, width, height); });
  }
}
