#include "analysis/barrier_check.hpp"

#include <fmt/format.h>

namespace warpbook::analysis {

void BarrierCheck::on_barrier(const simulator::BarrierRelease& release) {
  const simulator::Arrival first = release.arrivals.front();
  ++notebook().at(first.line).barriers;
  // Barriers that count their threads are made to be reached from different places.
  if (!release.whole_block || release.counted) return;
  const auto stray = std::ranges::find_if(release.arrivals, [&](const simulator::Arrival& other) {
    return other.line != first.line && ((other.form | first.form) & simulator::BarrierForm::kAligned) != 0;
  });
  if (stray == release.arrivals.end()) return;

  const u64 block = release.block->index();
  const Cause cause{FindingKind::barrier, std::min(first.line, stray->line), std::max(first.line, stray->line)};
  notebook().note(cause, block, 1, [&] {
    return [block, first, second = *stray](const Describer& d) {
      const auto thread = [&](const simulator::Arrival& arrival) {
        return ThreadId{block, arrival.warp * kWarpSize + first_lane(arrival.lanes)};
      };
      return Finding{.kind = FindingKind::barrier,
                     .where = d.line(first.line),
                     .other = d.line(second.line),
                     .message = fmt::format("the threads of a block wait at different barriers in {}", d.kernel()),
                     .example = fmt::format("{} waits here, while {} waits {}", d.thread(thread(first)),
                                            d.thread(thread(second), block), d.at(second.line, first.line)),
                     .hint =
                         "every thread must pass the same __syncthreads() calls in the same order: keep barriers out "
                         "of branches and loops whose condition differs between threads",
                     .unit = "meeting"};
    };
  });
}

void BarrierCheck::on_missing_from_mask(const Warp& warp, LineId line, LaneMask lanes, LaneMask mask) {
  notebook().note({FindingKind::warp_mask, line}, warp.block().index(), lane_count(lanes), [&] {
    return [line, mask, thread = thread_of(warp, first_lane(lanes))](const Describer& d) {
      return Finding{.kind = FindingKind::warp_mask,
                     .where = d.line(line),
                     .message = fmt::format("a lane calls a warp function whose mask leaves it out in {}", d.kernel()),
                     .example = fmt::format("{} is lane {}, and the mask is {:#010x}", d.thread(thread),
                                            thread.thread % kWarpSize, mask),
                     .hint =
                         "the mask must name every lane that makes the call: 0xffffffff for the whole warp, or the "
                         "__ballot_sync of the condition"};
    };
  });
}

}  // namespace warpbook::analysis
