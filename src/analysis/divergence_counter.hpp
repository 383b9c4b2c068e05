#pragma once

#include "analysis/notebook.hpp"

namespace warpbook::analysis {

/// How often does a conditional branch send the lanes of a warp different ways?
class DivergenceCounter final : public Check {
 public:
  using Check::Check;

  [[nodiscard]] std::vector<Event> events() const override { return {Event::run, Event::divergence}; }
  void on_run(const Warp& warp, const simulator::Run& run, LaneMask /*lanes*/) override {
    if (run.targets.size() > 1 && !run.synthetic) ++notebook().at(warp.line(run.last.line)).branches;
  }
  void on_divergence(const Warp& warp, const simulator::Run& run) override {
    if (!run.synthetic) ++notebook().at(warp.line(run.last.line)).divergent_branches;
  }
};

}  // namespace warpbook::analysis
