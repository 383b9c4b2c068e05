#pragma once

#include <unordered_set>

#include "analysis/notebook.hpp"
#include "analysis/region_table.hpp"

namespace warpbook::analysis {

/// The bytes of one allocation that a launch has read and written.
class Footprint {
 public:
  explicit Footprint(const Region& region) : region_(region), marks_(region.size) {}

  /// Returns how many of the bytes had been marked in that way before.
  u32 mark(u32 offset, u32 size, bool written);
  /// Adds the present value of each 32-bit word that was written.
  void collect_written_words(std::unordered_set<u32>& values) const;

 private:
  const Region& region_;
  simulator::ZeroedArray<u8> marks_;
};

/// Which bytes of global memory does a launch read, or write, more than once? Needs a single worker.
class RepeatCounter final : public Check {
 public:
  RepeatCounter(Notebook& notebook, RegionTable<Footprint>& footprints) : Check(notebook), footprints_(footprints) {}

  [[nodiscard]] std::vector<Event> events() const override { return {Event::global_access}; }
  void on_access(const WarpAccess& access) override;

 private:
  RegionTable<Footprint>::Cache footprints_;
};

}  // namespace warpbook::analysis
