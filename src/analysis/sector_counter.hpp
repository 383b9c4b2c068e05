#pragma once

#include "analysis/notebook.hpp"

namespace warpbook::analysis {

inline constexpr u32 kSectorBytes = 32;

/// How much traffic leaves the multiprocessor, and how many 32-byte sectors does each request touch?
class SectorCounter final : public Check {
 public:
  using Check::Check;

  [[nodiscard]] std::vector<Event> events() const override { return {Event::global_access, Event::other_access}; }
  void on_access(const WarpAccess& access) override;
};

unsigned count_sectors(const WarpAccess& access);

}  // namespace warpbook::analysis
