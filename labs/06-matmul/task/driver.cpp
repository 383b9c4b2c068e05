#include "harness/driver.hpp"

void launch_matmul(const float* a, const float* b, float* c, int m, int k, int n);

void warpbook::harness::drive(const Arguments& arguments) {
  arguments.step("matmul", [&] {
    launch_matmul(arguments.pointer<float>("a"), arguments.pointer<float>("b"), arguments.pointer<float>("c"),
                  arguments.size("m"), arguments.size("k"), arguments.size("n"));
  });
}
