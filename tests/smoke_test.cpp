// Runs one kernel with nothing but the standard library, for machines that have neither nvcc nor Catch2.
#include <cstring>
#include <iostream>

#include "simulator/launch.hpp"
#include "simulator/program.hpp"

namespace {

// Each thread puts its number in shared memory; thread 0 adds them up.
constexpr const char* kSumOfThreadNumbers = R"(
.version 8.0
.target sm_80
.address_size 64
.entry sum(.param .u64 out) {
  .reg .pred %p<2>; .reg .b32 %r<6>; .reg .b64 %rd<1>;
  .shared .align 4 .b8 numbers[400];
  mov.u32 %r0, %tid.x;
  mov.u32 %r1, numbers;
  mad.lo.u32 %r2, %r0, 4, %r1;
  st.shared.u32 [%r2], %r0;
  bar.sync 0;
  setp.ne.u32 %p0, %r0, 0;
  @%p0 ret;
  mov.u32 %r3, 0;
  add.u32 %r4, %r1, 400;
next:
  ld.shared.u32 %r5, [%r1];
  add.u32 %r3, %r3, %r5;
  add.u32 %r1, %r1, 4;
  setp.lt.u32 %p1, %r1, %r4;
  @%p1 bra next;
  ld.param.u64 %rd0, [out];
  st.global.u32 [%rd0], %r3;
})";

}  // namespace

int main() {
  using namespace warpbook::simulator;
  DeviceMemory memory;
  Program program(warpbook::ptx::read_module(kSumOfThreadNumbers), memory, [](const std::string&) { return false; });
  const Region& out = *memory.allocate(sizeof(u32), Region::Origin::device);
  const auto parameter = std::as_bytes(std::span(&out.base, 1));
  run({.kernel = program.kernel("sum"), .block = {100}, .parameters = {parameter.begin(), parameter.end()}}, memory);

  u32 sum = 0;
  std::memcpy(&sum, out.bytes.get(), sizeof sum);
  std::cout << "0 + 1 + ... + 99 = " << sum << '\n';
  return sum == 99 * 100 / 2 ? 0 : 1;
}
