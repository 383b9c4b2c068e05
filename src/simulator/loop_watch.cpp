#include "simulator/loop_watch.hpp"

#include <utility>

namespace warpbook::simulator {
namespace {

// Yielding lets lanes drift apart, so a loop that gets work done may go round far longer than one that
// reads the same addresses again and changes nothing.
constexpr unsigned kPatience = 4096;
constexpr unsigned kIdleCost = 512;

std::vector<u64> deciding_values(const Context& context, const Run& header, LaneMask lanes) {
  std::vector<u64> values;
  for (const Slot slot : header.deciding) {
    for (const unsigned lane : EachLane{lanes}) values.push_back(context.get(slot, lane));
  }
  return values;
}

}  // namespace

void LoopWatch::reset() {
  polled_ = false;
  addresses_ = previous_addresses_ = impatience_ = 0;
  cancel_probe();
}

bool LoopWatch::has_run_out_of_patience(u64 memory_changes) {
  const bool idle = addresses_ == previous_addresses_ && memory_changes == previous_changes_;
  previous_addresses_ = std::exchange(addresses_, 0);
  previous_changes_ = memory_changes;
  polled_ = false;
  impatience_ += idle ? kIdleCost : 1;
  if (impatience_ < kPatience) return false;
  impatience_ = 0;
  return true;
}

void LoopWatch::start_probe(const Context& context, const Run& header, u32 header_index, u32 latch, LaneMask lanes) {
  if (!header.decidable) return;
  probed_header_ = &header;
  probed_first_ = header_index;
  probed_last_ = latch;
  probed_lanes_ = lanes;
  probed_values_ = deciding_values(context, header, lanes);
}

bool LoopWatch::proves_endless(const Context& context, const Run& header, u32 latch, LaneMask lanes) {
  if (latch >= probed_first_ && latch < probed_last_) return false;  // An inner loop.
  return std::exchange(probed_header_, nullptr) == &header && lanes == probed_lanes_ &&
         deciding_values(context, header, lanes) == probed_values_;
}

}  // namespace warpbook::simulator
