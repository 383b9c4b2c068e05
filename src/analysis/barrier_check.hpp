#pragma once

#include "analysis/notebook.hpp"

namespace warpbook::analysis {

/// Do the threads of a block meet at the same barrier, and is every lane in the mask that it passes?
class BarrierCheck final : public Check {
 public:
  using Check::Check;

  [[nodiscard]] std::vector<Event> events() const override { return {Event::barrier, Event::missing_from_mask}; }
  void on_barrier(const simulator::BarrierRelease& release) override;
  void on_missing_from_mask(const Warp& warp, LineId line, LaneMask lanes, LaneMask mask) override;
};

}  // namespace warpbook::analysis
