#pragma once

#include "analysis/notebook.hpp"

namespace warpbook::analysis {

/// Does every access stay inside a live array, on a multiple of its size?
class BoundsCheck final : public Check {
 public:
  using Check::Check;

  [[nodiscard]] std::vector<Event> events() const override { return {Event::invalid_access}; }
  void on_invalid_access(const simulator::InvalidAccess& access) override;
};

}  // namespace warpbook::analysis
