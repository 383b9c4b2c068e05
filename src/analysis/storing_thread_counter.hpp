#pragma once

#include "analysis/notebook.hpp"

namespace warpbook::analysis {

/// How many threads write anything to global memory? Each is counted at its first write.
class StoringThreadCounter final : public Check {
 public:
  using Check::Check;

  [[nodiscard]] std::vector<Event> events() const override { return {Event::block_start, Event::global_access}; }
  void on_block_start(const simulator::Block& block) override { have_stored_.assign(block.warps().size(), 0); }
  void on_access(const WarpAccess& access) override {
    if (access.kind() == AccessKind::load) return;
    LaneMask& known = have_stored_[access.warp->index()];
    notebook().at(access.line).storing_threads += lane_count(access.lanes & ~known);
    known |= access.lanes;
  }

 private:
  std::vector<LaneMask> have_stored_;  ///< By warp.
};

}  // namespace warpbook::analysis
