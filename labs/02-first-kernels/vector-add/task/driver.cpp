#include "harness/driver.hpp"

void vector_add(const float* a, const float* b, float* c, int n);

void warpbook::harness::drive(const Arguments& arguments) {
  arguments.step("add", [&] {
    vector_add(arguments.pointer<float>("a"), arguments.pointer<float>("b"), arguments.pointer<float>("c"),
               arguments.size("n"));
  });
}
