#include "analysis/access_history.hpp"

#include <algorithm>
#include <bit>

namespace warpbook::analysis {

StampFormat::StampFormat(u64 blocks, std::size_t lines)
    : time_shift_(kLineShift + static_cast<unsigned>(std::bit_width(lines))),
      block_shift_(64 - static_cast<unsigned>(std::bit_width(blocks))) {
  if (block_shift_ <= time_shift_) throw simulator::Unsupported("checking a grid of this many blocks for races");
}

void StampFormat::too_many_barriers() {
  throw simulator::Unsupported("checking this many barriers in each of this many blocks for races");
}

void HistoryPage::split_cells(u32 size) {
  const auto shift = static_cast<unsigned>(std::countr_zero(size));
  for (simulator::ZeroedArray<Stamp>& plane : planes_) {
    if (plane.data() == nullptr) continue;
    simulator::ZeroedArray<Stamp> finer(kBytes >> shift);
    for (u32 cell = 0; cell < kBytes >> shift; ++cell) finer[cell] = plane[cell >> (cell_shift_ - shift)];
    plane = std::move(finer);
  }
  cell_shift_ = shift;
}

AccessHistory::AccessHistory(u64 bytes)
    : pages_(bytes / HistoryPage::kBytes + 1), settled_(bytes / kWordBytes / kGroup + 1) {}

}  // namespace warpbook::analysis
