#include "harness/rates.hpp"

#include <sstream>

namespace warpbook::harness {

std::string describe_time(double seconds, Work work) {
  std::ostringstream text;
  const auto add = [&](double value, const char* unit) {
    text.precision(value < 10 ? 2 : value < 100 ? 1 : 0);
    text << (text.tellp() > 0 ? ", " : "") << std::fixed << value << ' ' << unit;
  };
  seconds < 1e-3 ? add(seconds * 1e6, "us") : add(seconds * 1e3, "ms");
  if (work.flops > 0) add(work.flops / seconds / 1e12, "TFLOP/s");
  if (work.bytes > 0) add(work.bytes / seconds / 1e9, "GB/s");
  return text.str();
}

}  // namespace warpbook::harness
