#pragma once

#include <vector>

#include "simulator/code.hpp"

namespace warpbook::simulator {

/// Looks at one warp's loops for two things: waiting for another thread, and provably never ending.
class LoopWatch {
 public:
  void reset();

  /// An atomic or volatile read: the only way to see what another thread has done meanwhile.
  void note_poll(u32 offset) {
    polled_ = true;
    addresses_ = addresses_ * 31 + offset;
  }
  /// At a back edge: whether to let other threads run.
  bool should_yield(u64 memory_changes) { return polled_ && has_run_out_of_patience(memory_changes); }

  /// At a back edge: remembers the registers that decide the loop.
  void start_probe(const Context& context, const Run& header, u32 header_index, u32 latch, LaneMask lanes);
  [[nodiscard]] bool probing() const { return probed_header_ != nullptr; }
  void cancel_probe() { probed_header_ = nullptr; }
  /// At the following back edges: whether a whole iteration has changed none of them.
  bool proves_endless(const Context& context, const Run& header, u32 latch, LaneMask lanes);

 private:
  bool has_run_out_of_patience(u64 memory_changes);

  bool polled_ = false;
  u32 addresses_ = 0;
  u32 previous_addresses_ = 0;
  u64 previous_changes_ = 0;
  unsigned impatience_ = 0;

  const Run* probed_header_ = nullptr;
  u32 probed_first_ = 0;
  u32 probed_last_ = 0;
  LaneMask probed_lanes_ = 0;
  std::vector<u64> probed_values_;
};

}  // namespace warpbook::simulator
