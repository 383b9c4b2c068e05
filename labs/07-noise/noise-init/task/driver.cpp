#include "harness/driver.hpp"

struct curandStateXORWOW;

void launch_setup_subsequences(curandStateXORWOW* states, int count, unsigned long long seed);
void launch_setup_seeds(curandStateXORWOW* states, int count, unsigned long long seed);
void launch_frame(curandStateXORWOW* states, float* frame, int count);

void warpbook::harness::drive(const Arguments& arguments) {
  const int count = arguments.size("width") * arguments.size("height");
  const auto draw_two_frames = [&](curandStateXORWOW* states, float* frames) {
    for (float* frame : {frames, frames + count}) arguments.step("frame", [&] { launch_frame(states, frame, count); });
  };
  auto* states = arguments.pointer<curandStateXORWOW>("subsequence_states");
  arguments.step("subsequences", [&] { launch_setup_subsequences(states, count, arguments.seed()); });
  draw_two_frames(states, arguments.pointer<float>("subsequence_frames"));

  states = arguments.pointer<curandStateXORWOW>("seed_states");
  arguments.step("seeds", [&] { launch_setup_seeds(states, count, arguments.seed()); });
  draw_two_frames(states, arguments.pointer<float>("seed_frames"));
}
